// Sequences a MORUS command: 16 updates and the key for INIT, one update for a block, 8 updates
// and the tag for FINAL. A block's update begins in the cycle of start_i.
module morus_control #(
  parameter integer CYCLES = 5  // in an update
) (
  input  wire       clk_i,
  input  wire       rst_i,

  input  wire       init_i,     // one of these three is high with start_i
  input  wire       block_i,
  input  wire       final_i,
  output reg        done_o,

  output wire       update_o,
  output reg  [2:0] round_o,
  output reg  [1:0] word_o,
  output reg        add_key_o,
  output reg        tag_o
);
  reg       updating_q, in_init_q, in_final_q;
  reg [3:0] updates_q;

  wire round_ends  = CYCLES != 20 || word_o == 2'd3;
  wire update_ends = CYCLES == 1 || (round_ends && round_o == 3'd4);
  wire last_update = in_init_q ? updates_q == 4'd15 : !in_final_q || updates_q == 4'd7;
  wire all_updated = update_o && update_ends && last_update;

  always @(posedge clk_i) begin
    if (rst_i) begin
      {updating_q, in_init_q, in_final_q, add_key_o, tag_o, done_o} <= 6'd0;
    end else begin
      updating_q <= init_i || final_i || (update_o && !all_updated);
      in_init_q  <= init_i || (in_init_q && !all_updated);
      in_final_q <= final_i || (in_final_q && !all_updated);
      add_key_o  <= all_updated && in_init_q;
      tag_o      <= all_updated && in_final_q;
      done_o     <= add_key_o || tag_o || (all_updated && !in_init_q && !in_final_q);
    end

    if (rst_i || CYCLES != 20) word_o <= 2'd0;
    else if (update_o) word_o <= word_o + 2'd1;

    if (rst_i || update_ends) round_o <= 3'd0;
    else if (update_o && round_ends) round_o <= round_o + 3'd1;

    if (!in_init_q && !in_final_q) updates_q <= 4'd0;
    else if (update_ends) updates_q <= updates_q + 4'd1;
  end

  assign update_o = block_i || updating_q;
endmodule
