// Joltik-BC (Jean, Nikolic and Peyrin, "Joltik v1.3") with one column a cycle, and state and
// tweakey in distributed RAM: section 5.3.2 of Fivez's thesis. Addresses move the nibbles.
module joltik_serialized_ram #(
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
  reg [63:0] tweak_q;
  reg [15:0] keyed;
  reg        bank_q;
  integer    i, c;

  wire [64*WORDS-1:0] tweakey = {key_i, tweak_q};
  wire [16*WORDS-1:0] loaded, first_tweakey, tweakey_nibbles;
  wire [63:0] constant;
  wire [15:0] state_nibbles, constant_nibbles, forward, backward;
  wire [7:0]  read_columns, state_columns, tweakey_columns;
  wire [1:0]  column;
  wire [1:0]  place = ~column;
  wire        busy, pass_ends, loading, closing;

  joltik_passes #(.ROUNDS(8 + 8 * WORDS), .LOADS(1'b1)) u_passes (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .decrypt_i(decrypt_i), .done_o(done_o),
    .busy_o(busy), .column_o(column), .pass_ends_o(pass_ends), .loading_o(loading),
    .closing_o(closing), .constant_o(constant)
  );
  joltik_first_tweakey #(.WORDS(WORDS), .NIBBLES(4)) u_first_tweakey (
    .decrypt_i(decrypt_i), .tweakey_i(loaded), .tweakey_o(first_tweakey)
  );
  joltik_column u_column (
    .decrypt_i(decrypt_i), .forward_i(keyed), .backward_i(keyed),
    .forward_o(forward), .backward_o(backward)
  );
  joltik_ram u_state (
    .clk_i(clk_i), .bank_i(bank_q), .read_columns_i(read_columns), .nibbles_o(state_nibbles),
    .write_i(busy && !closing), .write_columns_i(state_columns),
    .nibbles_i(loading ? data_o[16*place +: 16] : decrypt_i ? backward : forward)
  );

  genvar r, w;
  generate
    for (r = 0; r < 4; r = r + 1) begin : g_row
      localparam integer ROW = 3 - r, ABOVE = (ROW + 3) % 4;
      wire [1:0] turned = column + ROW[1:0];
      wire [1:0] read   = decrypt_i || closing ? column : turned;

      assign read_columns[2*r +: 2]     = read;
      assign constant_nibbles[4*r +: 4] = constant[48 - 16*read + 4*r +: 4];
      assign state_columns[2*r +: 2]    = decrypt_i && !loading ? turned : column;
      // The schedule moves row r down a row and right by r, and it was read r further right.
      assign tweakey_columns[2*r +: 2]  = loading ? column : decrypt_i ? column - ROW[1:0]
                                                           : column + {ABOVE[0], 1'b0};
    end

    for (w = 0; w < WORDS; w = w + 1) begin : g_word
      wire [63:0] word    = tweakey[64*w +: 64];
      wire [15:0] nibbles = tweakey_nibbles[16*w +: 16];
      wire [15:0] multiplied, divided;

      assign loaded[16*w +: 16] = word[16*place +: 16];

      joltik_scale #(.NIBBLES(4), .POWER(WORDS - 1 - w)) u_multiply (
        .value_i({nibbles[3:0], nibbles[15:4]}), .value_o(multiplied)
      );
      joltik_scale #(.NIBBLES(4), .POWER(w + 1 - WORDS)) u_divide (
        .value_i({nibbles[11:0], nibbles[15:12]}), .value_o(divided)
      );
      joltik_ram u_tweakey (
        .clk_i(clk_i), .bank_i(bank_q), .read_columns_i(read_columns),
        .nibbles_o(tweakey_nibbles[16*w +: 16]),
        .write_i(busy && !closing), .write_columns_i(tweakey_columns),
        .nibbles_i(loading ? first_tweakey[16*w +: 16] : decrypt_i ? divided : multiplied)
      );
    end
  endgenerate

  always @* begin
    keyed = state_nibbles ^ constant_nibbles;
    for (i = 0; i < WORDS; i = i + 1) keyed = keyed ^ tweakey_nibbles[16*i +: 16];
  end

  // The output register also holds the input until the first pass has loaded it.
  always @(posedge clk_i) begin
    if (start_i) begin
      data_o  <= data_i;
      tweak_q <= tweak_i;
      bank_q  <= 1'b0;
    end else if (busy) begin
      for (c = 0; c < 4; c = c + 1) if (closing && place == c[1:0]) data_o[16*c +: 16] <= keyed;
      if (pass_ends) bank_q <= !bank_q;
    end
  end
endmodule
