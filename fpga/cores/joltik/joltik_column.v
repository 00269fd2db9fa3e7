// One column of a round, either way, around a single matrix, which is its own inverse.
// Row 0 is the top nibble. The caller shifts the rows and picks the output.
module joltik_column (
  input  wire        decrypt_i,
  input  wire [15:0] forward_i,
  input  wire [15:0] backward_i,
  output wire [15:0] forward_o,
  output wire [15:0] backward_o
);
  // Entry 0 is the lowest nibble.
  localparam [63:0] SBOX         = 64'hd5c6f7a190832b4e;
  localparam [63:0] INVERSE_SBOX = 64'hb0fd2975ace14386;

  function [15:0] substitute(input [63:0] box, input [15:0] column);
    integer r;
    for (r = 0; r < 4; r = r + 1) substitute[4*r +: 4] = box[4*column[4*r +: 4] +: 4];
  endfunction

  // The row (1 4 9 d) of the matrix, in GF(16) modulo x^4 + x + 1.
  function [3:0] mix(input [3:0] by_1, input [3:0] by_4, input [3:0] by_9, input [3:0] by_d);
    reg [3:0] a, b;
    begin
      a   = by_4 ^ by_d;
      b   = by_9 ^ by_d;
      mix = by_1 ^ {a[1], a[0] ^ a[3], a[3] ^ a[2], a[2]} ^ {b[0], b[3], b[2], b[1] ^ b[0]};
    end
  endfunction

  wire [3:0] n0, n1, n2, n3;

  assign {n0, n1, n2, n3} = decrypt_i ? backward_i : substitute(SBOX, forward_i);
  assign forward_o  = {mix(n0, n1, n2, n3), mix(n1, n0, n3, n2),
                       mix(n2, n3, n0, n1), mix(n3, n2, n1, n0)};
  assign backward_o = substitute(INVERSE_SBOX, forward_o);
endmodule
