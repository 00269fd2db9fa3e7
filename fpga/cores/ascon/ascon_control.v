// Sequences an Ascon command. The cycle of start_i adds the input to the state; the permutation
// follows, and after INIT and FINAL one more cycle adds the key.
module ascon_control #(
  parameter integer BLOCK_ROUNDS = 6,
  parameter integer UNROLLED     = 1,
  parameter integer SERIALIZED   = 0
) (
  input  wire       clk_i,
  input  wire       rst_i,

  input  wire       start_i,
  input  wire       init_i,        // these three tell what start_i starts
  input  wire       final_i,
  input  wire       last_block_i,  // a short block of the message: no permutation follows
  output reg        done_o,

  output reg        permute_o,
  output reg  [3:0] round_o,
  output reg  [3:0] step_o,
  output reg        add_key_o,
  output reg        tag_o
);
  localparam integer FIRST_BLOCK_ROUND = 12 - BLOCK_ROUNDS;
  localparam integer LAST_ROUND        = 12 - UNROLLED;

  reg in_init_q, in_final_q;

  wire round_ends = SERIALIZED == 0 || step_o == 4'd12;
  wire permuted   = permute_o && round_ends && round_o == LAST_ROUND[3:0];

  always @(posedge clk_i) begin
    if (rst_i) begin
      {permute_o, add_key_o, tag_o, done_o} <= 4'd0;
    end else begin
      permute_o <= start_i ? !last_block_i : permute_o && !permuted;
      add_key_o <= permuted && in_init_q;
      tag_o     <= permuted && in_final_q;
      done_o    <= add_key_o || tag_o || (start_i && last_block_i)
                   || (permuted && !in_init_q && !in_final_q);
    end

    if (start_i) begin
      in_init_q  <= init_i;
      in_final_q <= final_i;
      round_o    <= init_i || final_i ? 4'd0 : FIRST_BLOCK_ROUND[3:0];
    end else if (permute_o && round_ends && !permuted) begin
      round_o    <= round_o + UNROLLED[3:0];
    end

    if (rst_i || round_ends) step_o <= 4'd0;
    else if (permute_o) step_o <= step_o == 4'd3 ? 4'd8 : step_o + 4'd1;
  end
endmodule
