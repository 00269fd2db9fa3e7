// Joltik-BC (Jean, Nikolic and Peyrin, "Joltik v1.3") with whole rounds: sections 5.2 and 5.4 of
// Fivez's thesis. One cycle loads; the closing subtweakey is added on the way out.
module joltik_unrolled #(
  parameter integer WORDS    = 2,  // of tweakey: 2 for BC-128, 3 for BC-192
  parameter integer UNROLLED = 1   // rounds in a cycle: 1, 2, 4 or 8
) (
  input  wire                 clk_i,
  input  wire                 rst_i,
  input  wire                 start_i,
  input  wire                 decrypt_i,
  input  wire [64*WORDS-65:0] key_i,
  input  wire [63:0]          tweak_i,
  input  wire [63:0]          data_i,
  output reg                  done_o,
  output wire [63:0]          data_o
);
  reg [63:0]         state_q;
  reg [64*WORDS-1:0] tweakey_q;
  reg [5:0]          constant_q;
  reg                busy_q;

  wire [64*WORDS-1:0] first_tweakey;

  joltik_first_tweakey #(.WORDS(WORDS)) u_first_tweakey (
    .decrypt_i(decrypt_i), .tweakey_i({key_i, tweak_i}), .tweakey_o(first_tweakey)
  );

  genvar r;
  generate
    for (r = 0; r < UNROLLED; r = r + 1) begin : g_round
      wire [63:0]         state, matrix, subtweakey, next_state;
      wire [63:0]         keyed = state ^ subtweakey;
      wire [64*WORDS-1:0] tweakey, next_tweakey;
      wire [5:0]          constant, next_constant, first_constant;
      wire                ends;
      wire                unused_in_inner_rounds = |{first_constant, ends};

      if (r == 0) begin : g_first
        assign {state, tweakey, constant} = {state_q, tweakey_q, constant_q};
      end else begin : g_later
        assign state    = g_round[r-1].next_state;
        assign tweakey  = g_round[r-1].next_tweakey;
        assign constant = g_round[r-1].next_constant;
      end

      joltik_constant #(.ROUNDS(8 + 8 * WORDS)) u_constant (
        .decrypt_i(decrypt_i), .constant_i(constant), .matrix_o(matrix),
        .next_o(next_constant), .first_o(first_constant), .ends_o(ends)
      );
      joltik_schedule #(.WORDS(WORDS)) u_schedule (
        .decrypt_i(decrypt_i), .constant_i(matrix), .tweakey_i(tweakey),
        .subtweakey_o(subtweakey), .tweakey_o(next_tweakey)
      );
      joltik_round u_round (.decrypt_i(decrypt_i), .state_i(keyed), .state_o(next_state));
    end
  endgenerate

  wire finishing = busy_q && g_round[UNROLLED-1].ends;

  always @(posedge clk_i) begin
    busy_q <= !rst_i && (start_i || (busy_q && !finishing));
    done_o <= !rst_i && finishing;
    if (busy_q) begin
      state_q    <= g_round[UNROLLED-1].next_state;
      tweakey_q  <= g_round[UNROLLED-1].next_tweakey;
      constant_q <= g_round[UNROLLED-1].next_constant;
    end else if (start_i) begin
      state_q    <= data_i;
      tweakey_q  <= first_tweakey;
      constant_q <= g_round[0].first_constant;
    end
  end

  assign data_o = g_round[0].keyed;
endmodule
