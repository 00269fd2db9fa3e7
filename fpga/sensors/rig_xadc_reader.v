// After each sequence of the XADC, fetches three results through its reconfiguration port.
module rig_xadc_reader (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        sequence_done_i,
  output reg         drp_enable_o = 1'b0,
  output reg  [6:0]  drp_address_o,
  input  wire        drp_ready_i,
  input  wire [11:0] drp_code_i,

  output reg         valid_o,  // for one cycle, when all three are new
  output reg  [11:0] temperature_o,
  output reg  [11:0] volts_o,
  output reg  [11:0] amps_o
);
  localparam [6:0] TEMPERATURE = 7'h00, VCCINT = 7'h01, VAUX10 = 7'h1a;

  reg busy_q;

  always @(posedge clk_i) begin
    drp_enable_o <= 1'b0;
    valid_o      <= 1'b0;
    if (rst_i) begin
      busy_q        <= 1'b0;
      temperature_o <= 12'd0;
    end else if (!busy_q) begin
      {busy_q, drp_enable_o, drp_address_o} <= {{2{sequence_done_i}}, TEMPERATURE};
    end else if (drp_ready_i) begin
      case (drp_address_o)
        TEMPERATURE: {temperature_o, drp_enable_o, drp_address_o} <= {drp_code_i, 1'b1, VCCINT};
        VCCINT:      {volts_o, drp_enable_o, drp_address_o} <= {drp_code_i, 1'b1, VAUX10};
        default:     {amps_o, valid_o, busy_q} <= {drp_code_i, 2'b10};
      endcase
    end
  end
endmodule
