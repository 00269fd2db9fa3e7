// A row of write-only 32-bit registers. Operands live in these so that synthesis cannot fold them.
module rig_words #(
  parameter integer WORDS = 1
) (
  input  wire                clk_i,
  input  wire                write_i,
  input  wire [5:0]          index_i,
  input  wire [31:0]         data_i,
  output reg  [32*WORDS-1:0] words_o
);
  integer i;

  always @(posedge clk_i) begin
    for (i = 0; i < WORDS; i = i + 1) begin
      if (write_i && index_i == i[5:0]) words_o[32*i +: 32] <= data_i;
    end
  end
endmodule
