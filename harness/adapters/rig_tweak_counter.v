// A tweak whose low 32 bits count operations, as a block number does in a mode.
module rig_tweak_counter #(
  parameter integer WIDTH = 64
) (
  input  wire             clk_i,
  input  wire             load_i,
  input  wire [WIDTH-1:0] seed_i,
  input  wire             step_i,
  output reg  [WIDTH-1:0] tweak_o
);
  localparam integer COUNTED = WIDTH < 32 ? WIDTH : 32;

  reg [COUNTED-1:0] count_q;

  always @(posedge clk_i) begin
    if (load_i) count_q <= seed_i[COUNTED-1:0];
    else if (step_i) count_q <= count_q + 1'b1;
  end

  always @* begin
    tweak_o              = seed_i;
    tweak_o[COUNTED-1:0] = count_q;
  end
endmodule
