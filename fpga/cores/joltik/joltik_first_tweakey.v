// The tweakey that an operation starts from, TK1 in the top word. Decryption starts from the
// last one: the nibbles are back in place every eight rounds, so only the products remain.
module joltik_first_tweakey #(
  parameter integer WORDS   = 2,
  parameter integer NIBBLES = 16  // of each word
) (
  input  wire                       decrypt_i,
  input  wire [4*NIBBLES*WORDS-1:0] tweakey_i,
  output wire [4*NIBBLES*WORDS-1:0] tweakey_o
);
  localparam integer BITS = 4 * NIBBLES;

  wire [BITS*WORDS-1:0] last;

  genvar w;
  generate
    for (w = 0; w < WORDS; w = w + 1) begin : g_word
      joltik_scale #(.NIBBLES(NIBBLES), .POWER((WORDS - 1 - w) * (8 + 8 * WORDS))) u_scale (
        .value_i(tweakey_i[BITS*w +: BITS]), .value_o(last[BITS*w +: BITS])
      );
    end
  endgenerate

  assign tweakey_o = decrypt_i ? last : tweakey_i;
endmodule
