// Two-flop synchroniser for a level that comes straight from a register in another clock domain.
module rig_sync #(
  parameter [0:0] INITIAL = 1'b0
) (
  input  wire clk_i,
  input  wire level_i,
  output wire level_o
);
  (* ASYNC_REG = "TRUE" *) reg first_q = INITIAL;
  (* ASYNC_REG = "TRUE" *) reg second_q = INITIAL;

  always @(posedge clk_i) begin
    first_q  <= level_i;
    second_q <= first_q;
  end

  assign level_o = second_q;
endmodule
