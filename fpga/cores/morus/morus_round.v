// The new value of a register in round round_i (0 to 4) of a MORUS-640 update, on WORDS words.
// x0_i is the register itself and x1_i to x3_i are those that follow it.
module morus_round #(
  parameter integer WORDS = 4
) (
  input  wire [2:0]          round_i,
  input  wire [32*WORDS-1:0] x0_i,
  input  wire [32*WORDS-1:0] x1_i,
  input  wire [32*WORDS-1:0] x2_i,
  input  wire [32*WORDS-1:0] x3_i,
  input  wire [32*WORDS-1:0] message_i,
  output reg  [32*WORDS-1:0] x0_o
);
  wire [32*WORDS-1:0] sum = x0_i ^ (x1_i & x2_i) ^ x3_i;
  wire [32*WORDS-1:0] sum_with_message = sum ^ message_i;
  reg  [31:0] word;
  integer i;

  always @* begin
    for (i = 0; i < WORDS; i = i + 1) begin
      word = sum_with_message[32*i +: 32];
      case (round_i)
        3'd0:    x0_o[32*i +: 32] = {sum[32*i +: 27], sum[32*i+27 +: 5]};
        3'd1:    x0_o[32*i +: 32] = {word[0], word[31:1]};
        3'd2:    x0_o[32*i +: 32] = {word[24:0], word[31:25]};
        3'd3:    x0_o[32*i +: 32] = {word[9:0], word[31:10]};
        default: x0_o[32*i +: 32] = {word[18:0], word[31:19]};
      endcase
    end
  end
endmodule
