// ROUNDS whole rounds in a row, from round_i on. Each also moves the registers down one place,
// so that every round finds its inputs in the same places; five bring them home again.
module morus_rounds #(
  parameter integer ROUNDS = 1
) (
  input  wire [2:0]   round_i,
  input  wire [639:0] state_i,
  input  wire [127:0] message_i,
  output wire [639:0] state_o
);
  genvar r;
  generate
    for (r = 0; r < ROUNDS; r = r + 1) begin : g_round
      localparam integer OFFSET = r;
      wire [2:0]   round = round_i + OFFSET[2:0];
      wire [639:0] old_state, new_state;

      if (r == 0) begin : g_first
        assign old_state = state_i;
      end else begin : g_later
        assign old_state = g_round[r-1].new_state;
      end

      morus_round u_round (
        .round_i(round), .message_i(message_i),
        .x0_i(old_state[0 +: 128]), .x1_i(old_state[128 +: 128]),
        .x2_i(old_state[256 +: 128]), .x3_i(old_state[384 +: 128]),
        .x0_o(new_state[512 +: 128])
      );
      morus_rotate u_rotate (
        .round_i(round), .x3_i(old_state[384 +: 128]), .x3_o(new_state[256 +: 128])
      );
      assign new_state[0 +: 256]   = old_state[128 +: 256];
      assign new_state[384 +: 128] = old_state[512 +: 128];
    end
  endgenerate

  assign state_o = g_round[ROUNDS-1].new_state;
endmodule
