// Joltik-BC (Jean, Nikolic and Peyrin, "Joltik v1.3") with one column a cycle: section 5.3.1 of
// Fivez's thesis. Three columns wait in a register for the fourth; the schedule stays whole.
module joltik_serialized #(
  parameter integer WORDS = 2  // of tweakey: 2 for BC-128, 3 for BC-192
) (
  input  wire                 clk_i,
  input  wire                 rst_i,
  input  wire                 start_i,
  input  wire                 decrypt_i,
  input  wire [64*WORDS-65:0] key_i,
  input  wire [63:0]          tweak_i,
  input  wire [63:0]          data_i,
  output wire                 done_o,
  output reg  [63:0]          data_o
);
  reg [64*WORDS-1:0] tweakey_q;
  reg [47:0]         waiting_q;
  integer            c;

  wire [64*WORDS-1:0] first_tweakey, next_tweakey;
  wire [63:0] constant, subtweakey, shifted_state, shifted_subtweakey, unshifted;
  wire [15:0] forward, backward;
  wire [1:0]  column;
  wire        busy, pass_ends, closing, unused_loading;

  joltik_passes #(.ROUNDS(8 + 8 * WORDS)) u_passes (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .decrypt_i(decrypt_i), .done_o(done_o),
    .busy_o(busy), .column_o(column), .pass_ends_o(pass_ends), .loading_o(unused_loading),
    .closing_o(closing), .constant_o(constant)
  );
  joltik_first_tweakey #(.WORDS(WORDS)) u_first_tweakey (
    .decrypt_i(decrypt_i), .tweakey_i({key_i, tweak_i}), .tweakey_o(first_tweakey)
  );
  joltik_schedule #(.WORDS(WORDS)) u_schedule (
    .decrypt_i(decrypt_i), .constant_i(constant), .tweakey_i(tweakey_q),
    .subtweakey_o(subtweakey), .tweakey_o(next_tweakey)
  );
  joltik_shift_rows u_shift_state (.state_i(data_o), .state_o(shifted_state));
  joltik_shift_rows u_shift_subtweakey (.state_i(subtweakey), .state_o(shifted_subtweakey));

  // Two eight-way multiplexers: a column as it stands, or as the rows would be shifted.
  wire [2:0]   choice      = {decrypt_i || closing, ~column};
  wire [127:0] states      = {data_o, shifted_state};
  wire [127:0] subtweakeys = {subtweakey, shifted_subtweakey};
  wire [15:0]  keyed       = states[16*choice +: 16] ^ subtweakeys[16*choice +: 16];
  wire [15:0]  result      = closing ? keyed : decrypt_i ? backward : forward;

  joltik_column u_column (
    .decrypt_i(decrypt_i), .forward_i(keyed), .backward_i(keyed),
    .forward_o(forward), .backward_o(backward)
  );
  joltik_shift_rows #(.INVERSE(1)) u_unshift (.state_i({waiting_q, result}), .state_o(unshifted));

  always @(posedge clk_i) begin
    for (c = 0; c < 3; c = c + 1) begin
      if (busy && column == c[1:0]) waiting_q[16*(2-c) +: 16] <= result;
    end
    if (start_i) begin
      data_o    <= data_i;
      tweakey_q <= first_tweakey;
    end else if (pass_ends) begin
      data_o    <= decrypt_i && !closing ? unshifted : {waiting_q, result};
      tweakey_q <= next_tweakey;
    end
  end
endmodule
