// The board of the virtual bench. Its clock generator and gate are the simulator's, which reads
// the period from the one register of the board's window.
module rig_virtual_top (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        uart_rx_i,
  output wire        uart_tx_o,
  input  wire        kernel_clk_i,
  output wire        kernel_clock_enable_o,
  output reg  [31:0] kernel_period_ps_o,
  output wire        running_o
);
  wire        write;
  wire [7:0]  offset;
  wire [31:0] data;

  rig_system u_system (
    .clk_i(clk_i), .rst_i(rst_i), .uart_rx_i(uart_rx_i), .uart_tx_o(uart_tx_o),
    .kernel_clk_i(kernel_clk_i), .kernel_clock_enable_o(kernel_clock_enable_o),
    .running_o(running_o), .board_write_o(write), .board_offset_o(offset),
    .board_write_data_o(data), .board_read_data_i(offset == 8'd0 ? kernel_period_ps_o : 32'd0)
  );

  always @(posedge clk_i) begin
    if (rst_i) kernel_period_ps_o <= 32'd100000;
    else if (write && offset == 8'd0) kernel_period_ps_o <= data;
  end
endmodule
