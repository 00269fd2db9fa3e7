// Constant addition and substitution on WIDTH bit positions of the five words, x0 first.
module ascon_sbox #(
  parameter integer WIDTH = 64
) (
  input  wire [7:0]         constant_i,
  input  wire [5*WIDTH-1:0] words_i,
  output wire [5*WIDTH-1:0] words_o
);
  wire [WIDTH-1:0] x0, x1, x2_plain, x3, x4;
  wire [WIDTH-1:0] x2 = x2_plain ^ {{WIDTH-8{1'b0}}, constant_i};

  assign {x0, x1, x2_plain, x3, x4} = words_i;
  assign words_o = {
    (x1 & (x4 ^ x2 ^ x0)) ^ x3 ^ x2 ^ x1 ^ x0,
    (x3 & (x2 ^ x1)) ^ (x2 & x1) ^ x4 ^ x3 ^ x2 ^ x1 ^ x0,
    ~((x4 & ~x3) ^ x2 ^ x1),
    (~x0 & (x4 ^ x3)) ^ x2 ^ x1 ^ x0,
    (x1 & ~(x4 ^ x0)) ^ x4 ^ x3
  };
endmodule
