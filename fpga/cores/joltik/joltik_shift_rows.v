// Turns row r left by r places, or back. Nibble 4c + r is in row r and column c, 0 at the top.
module joltik_shift_rows #(
  parameter integer INVERSE = 0
) (
  input  wire [63:0] state_i,
  output wire [63:0] state_o
);
  genvar n;
  generate
    for (n = 0; n < 16; n = n + 1) begin : g_nibble
      localparam integer FROM = (n + (INVERSE != 0 ? 12 : 4) * (n % 4)) % 16;

      assign state_o[4*(15-n) +: 4] = state_i[4*(15-FROM) +: 4];
    end
  endgenerate
endmodule
