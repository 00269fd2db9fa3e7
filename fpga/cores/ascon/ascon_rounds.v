// ROUNDS whole rounds in a row, from round_i (0 to 11) on.
module ascon_rounds #(
  parameter integer ROUNDS = 1
) (
  input  wire [3:0]   round_i,
  input  wire [319:0] state_i,
  output wire [319:0] state_o
);
  genvar r, w;
  generate
    for (r = 0; r < ROUNDS; r = r + 1) begin : g_round
      localparam integer OFFSET = r;
      wire [3:0]   round = round_i + OFFSET[3:0];
      wire [319:0] old_state, substituted, new_state;

      if (r == 0) begin : g_first
        assign old_state = state_i;
      end else begin : g_later
        assign old_state = g_round[r-1].new_state;
      end

      ascon_sbox u_sbox (.constant_i({~round, round}), .words_i(old_state), .words_o(substituted));

      for (w = 0; w < 5; w = w + 1) begin : g_word
        localparam integer INDEX = w;

        ascon_diffusion u_diffusion (
          .index_i(INDEX[2:0]), .state_i(substituted), .word_o(new_state[64*(4-w) +: 64])
        );
      end
    end
  endgenerate

  assign state_o = g_round[ROUNDS-1].new_state;
endmodule
