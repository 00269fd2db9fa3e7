// One round of the tweakey schedule, either way, and the subtweakey of the words before it.
module joltik_schedule #(
  parameter integer WORDS = 2
) (
  input  wire                decrypt_i,
  input  wire [63:0]         constant_i,
  input  wire [64*WORDS-1:0] tweakey_i,
  output reg  [63:0]         subtweakey_o,
  output wire [64*WORDS-1:0] tweakey_o
);
  integer i;

  always @* begin
    subtweakey_o = constant_i;
    for (i = 0; i < WORDS; i = i + 1) subtweakey_o = subtweakey_o ^ tweakey_i[64*i +: 64];
  end

  genvar w, n;
  generate
    for (w = 0; w < WORDS; w = w + 1) begin : g_word
      wire [63:0] word = tweakey_i[64*w +: 64];
      wire [63:0] multiplied, divided, forward, backward;

      joltik_scale #(.POWER(WORDS - 1 - w)) u_multiply (.value_i(word), .value_o(multiplied));
      joltik_scale #(.POWER(w + 1 - WORDS)) u_divide (.value_i(word), .value_o(divided));

      // Row r moves down a row and right by r columns.
      for (n = 0; n < 16; n = n + 1) begin : g_nibble
        localparam integer TO = 4 * ((n / 4 + n % 4) % 4) + (n + 1) % 4;

        assign forward[4*(15-TO) +: 4] = multiplied[4*(15-n) +: 4];
        assign backward[4*(15-n) +: 4] = divided[4*(15-TO) +: 4];
      end

      assign tweakey_o[64*w +: 64] = decrypt_i ? backward : forward;
    end
  endgenerate
endmodule
