// Multiplies each nibble by x^POWER in GF(16). POWER may be negative.
module joltik_scale #(
  parameter integer NIBBLES = 16,
  parameter integer POWER   = 1
) (
  input  wire [4*NIBBLES-1:0] value_i,
  output reg  [4*NIBBLES-1:0] value_o
);
  localparam integer STEPS = (POWER % 15 + 15) % 15;

  reg [3:0] nibble;
  integer   n, s;

  always @* begin
    for (n = 0; n < NIBBLES; n = n + 1) begin
      nibble = value_i[4*n +: 4];
      for (s = 0; s < STEPS; s = s + 1) nibble = {nibble[2:1], nibble[0] ^ nibble[3], nibble[3]};
      value_o[4*n +: 4] = nibble;
    end
  end
endmodule
