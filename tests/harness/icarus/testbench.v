// The virtual board's top with two free-running clocks and the real clock gate. Times are in ps.
`timescale 1ps / 1ps
module testbench;
  reg         clk = 1'b0, free_clk = 1'b0, rst = 1'b1, rx = 1'b1;
  wire        tx, kernel_clk, enable, running;
  wire [31:0] period;

  wire [31:0] half_period = ^period === 1'bx ? 32'd50000 : period / 2;

  always #5000 clk = !clk;
  always #(half_period) free_clk = !free_clk;

  rig_clock_gate u_gate (.clk_i(free_clk), .enable_i(enable), .clk_o(kernel_clk));

  rig_virtual_top u_top (
    .clk_i(clk), .rst_i(rst), .uart_rx_i(rx), .uart_tx_o(tx), .kernel_clk_i(kernel_clk),
    .kernel_clock_enable_o(enable), .kernel_period_ps_o(period), .running_o(running)
  );

  // Observers, here because Python would be woken at every edge.
  integer pulses = 0, runts = 0, runs = 0;
  time    free_rose = 0, rose = 0, run_began = 0, run_lasted = 0;

  always @(posedge free_clk) free_rose = $time;
  always @(posedge kernel_clk) rose = $time;
  always @(negedge kernel_clk) if (rose != 0) begin
    pulses = pulses + 1;
    if (rose != free_rose || free_clk) runts = runts + 1;
  end
  always @(posedge running) begin
    runs      = runs + 1;
    run_began = $time;
  end
  always @(negedge running) run_lasted = $time - run_began;
endmodule
