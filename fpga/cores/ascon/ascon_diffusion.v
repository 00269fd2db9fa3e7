// The linear layer of the word index_i (0 to 4): three multiplexers and one row of XORs.
module ascon_diffusion (
  input  wire [2:0]   index_i,
  input  wire [319:0] state_i,
  output wire [63:0]  word_o
);
  wire [63:0] x0, x1, x2, x3, x4;
  reg  [63:0] word, first, second;

  assign {x0, x1, x2, x3, x4} = state_i;

  always @* begin
    case (index_i)
      3'd0:    {word, first, second} = {x0, {x0[18:0], x0[63:19]}, {x0[27:0], x0[63:28]}};
      3'd1:    {word, first, second} = {x1, {x1[60:0], x1[63:61]}, {x1[38:0], x1[63:39]}};
      3'd2:    {word, first, second} = {x2, {x2[0], x2[63:1]}, {x2[5:0], x2[63:6]}};
      3'd3:    {word, first, second} = {x3, {x3[9:0], x3[63:10]}, {x3[16:0], x3[63:17]}};
      default: {word, first, second} = {x4, {x4[6:0], x4[63:7]}, {x4[40:0], x4[63:41]}};
    endcase
  end

  assign word_o = word ^ first ^ second;
endmodule
