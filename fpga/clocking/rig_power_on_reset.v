// Holds the reset for the first 256 cycles after configuration. No pin takes part, so opening
// the serial port cannot reset the design.
module rig_power_on_reset (
  input  wire clk_i,
  output wire rst_o
);
  reg [8:0] cycles_q = 9'd0;

  always @(posedge clk_i) begin
    if (rst_o) cycles_q <= cycles_q + 9'd1;
  end

  assign rst_o = !cycles_q[8];
endmodule
