// The least kernel that keeps the harness busy: one register, which takes a step of a shift
// register with feedback, so that half of its bits change in every cycle as a cipher's output does.
module null_kernel (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         start_i,
  input  wire [127:0] data_i,
  output reg          done_o,
  output reg  [127:0] data_o
);
  always @(posedge clk_i) begin
    done_o <= start_i && !rst_i;
    if (start_i) data_o <= {data_i[126:0], data_i[127] ^ data_i[125] ^ data_i[100] ^ data_i[98]};
  end
endmodule
