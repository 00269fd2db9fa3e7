// Sums conversions into a ring of 64 bins of equal length, so that the link can stay silent while
// a window is measured. It needs no write, since the board's window takes none during a run.
module rig_sensor_bins #(
  parameter integer CYCLES_PER_MS = 100000
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        valid_i,  // at most 2^20 - 1 times in a bin
  input  wire [11:0] volts_i,
  input  wire [11:0] amps_i,

  input  wire        write_i,
  input  wire [7:0]  offset_i,
  input  wire [9:0]  write_data_i,
  output reg  [31:0] read_data_o
);
  localparam [7:0] REG_BIN_MS = 8'h11;
  localparam [7:0] REG_TIME   = 8'h12;
  localparam [1:0] ROW_AMPS = 2'd1, ROW_VOLTS = 2'd2, ROW_TALLY = 2'd3;

  localparam integer LAST_CYCLE = CYCLES_PER_MS - 1;

  (* ram_style = "distributed" *) reg [85:0] ring_q [0:63];
  reg [31:0] amps_q, volts_q;
  reg [19:0] count_q;
  reg [17:0] cycle_q;
  reg [15:0] bins_q;
  reg [9:0]  bin_ms_q, ms_q;
  reg        ceiling_q, floor_q, tick_q;

  wire [85:0] bin     = ring_q[offset_i[5:0]];
  wire        restart = rst_i || (write_i && offset_i == REG_BIN_MS);
  wire        closing = tick_q && ms_q + 10'd1 == bin_ms_q;

  always @(posedge clk_i) begin
    if (restart) begin
      bin_ms_q <= rst_i ? 10'd0 : write_data_i;  // no host asks for 0, so a reset shows
      {bins_q, ms_q, cycle_q, tick_q} <= 45'd0;
    end else begin
      tick_q  <= cycle_q == LAST_CYCLE[17:0];
      cycle_q <= cycle_q == LAST_CYCLE[17:0] ? 18'd0 : cycle_q + 18'd1;
      if (tick_q) ms_q <= closing ? 10'd0 : ms_q + 10'd1;
      if (closing) bins_q <= bins_q + 16'd1;
    end

    if (closing) ring_q[bins_q[5:0]] <= {ceiling_q, floor_q, count_q, volts_q, amps_q};

    // A conversion in a bin's last cycle is left out of both the sums and the count.
    if (restart || closing) begin
      {ceiling_q, floor_q, count_q, volts_q, amps_q} <= 86'd0;
    end else if (valid_i) begin
      amps_q    <= amps_q + {20'd0, amps_i};
      volts_q   <= volts_q + {20'd0, volts_i};
      count_q   <= count_q + 20'd1;
      ceiling_q <= ceiling_q || &amps_i;
      floor_q   <= floor_q || amps_i == 12'd0;
    end
  end

  always @* begin
    case (offset_i[7:6])
      ROW_AMPS:  read_data_o = bin[31:0];
      ROW_VOLTS: read_data_o = bin[63:32];
      ROW_TALLY: read_data_o = {bin[85:84], 10'd0, bin[83:64]};
      default:   read_data_o = offset_i == REG_BIN_MS ? {22'd0, bin_ms_q}
                             : offset_i == REG_TIME ? {bins_q, 6'd0, ms_q} : 32'd0;
    endcase
  end
endmodule
