// Makes the kernel's clock: one pulse, a step long, in every 2 to 4096 steps.
// The clock leaves a register and a pulse is never followed by another, so no setting, and no
// moment of changing it or of gating, can give a runt or a cycle shorter than two steps.
module rig_clock_divider #(
  parameter integer PRESCALE      = 1,  // source cycles in a step, 1 to 256
  parameter [11:0]  FIRST_SETTING = 12'd1
) (
  input  wire        source_clk_i,
  input  wire [11:0] setting_i,  // the LFSR's state (period - 2) steps before it is 1
  input  wire        enable_i,   // this and the setting may be asynchronous
  output wire        clk_o
);
  localparam integer LAST_CYCLE = PRESCALE - 1;

  reg  [7:0]  cycle_q = 8'd0;
  reg  [11:0] lfsr_q = 12'd0;  // a binary counter would not keep up with twice the top frequency
  reg         step_q = 1'b0, due_q = 1'b0, kernel_clk_q = 1'b0;
  wire [11:0] setting;
  wire        enable;
  wire        step = PRESCALE == 1 || step_q;

  genvar i;
  generate
    for (i = 0; i < 12; i = i + 1) begin : g_bit
      rig_sync #(.INITIAL(FIRST_SETTING[i])) u_sync (
        .clk_i(source_clk_i), .level_i(setting_i[i]), .level_o(setting[i])
      );
    end
  endgenerate

  rig_sync u_sync_enable (.clk_i(source_clk_i), .level_i(enable_i), .level_o(enable));

  always @(posedge source_clk_i) begin
    step_q  <= cycle_q == LAST_CYCLE[7:0];
    cycle_q <= cycle_q == LAST_CYCLE[7:0] ? 8'd0 : cycle_q + 8'd1;
    // The count goes on while the clock is gated, so that its own power cancels.
    if (step) begin
      lfsr_q <= due_q ? setting : {lfsr_q[10:0], lfsr_q[11] ^ lfsr_q[10] ^ lfsr_q[9] ^ lfsr_q[3]};
      // Zero ends a period too: the LFSR would never leave it.
      due_q        <= !due_q && lfsr_q[11:1] == 11'd0;
      kernel_clk_q <= due_q && enable;
    end
  end

  assign clk_o = kernel_clk_q;
endmodule
