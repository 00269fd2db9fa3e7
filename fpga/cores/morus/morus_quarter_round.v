// A quarter of a round on a 32-bit datapath: multiplexers pick word word_i of each register, and
// the results go to that word of the register below, as in morus_rounds. Only the words marked
// in write_o may be stored.
module morus_quarter_round (
  input  wire [2:0]   round_i,
  input  wire [1:0]   word_i,
  input  wire [639:0] state_i,
  input  wire [127:0] message_i,
  output wire [639:0] state_o,
  output wire [19:0]  write_o
);
  wire [31:0] x0 = state_i[0   + 32*word_i +: 32];
  wire [31:0] x1 = state_i[128 + 32*word_i +: 32];
  wire [31:0] x2 = state_i[256 + 32*word_i +: 32];
  wire [31:0] x3 = state_i[384 + 32*word_i +: 32];
  wire [31:0] x4 = state_i[512 + 32*word_i +: 32];
  wire [3:0]  selected  = 4'b0001 << word_i;
  wire        last_word = word_i == 2'd3;
  wire [31:0]  updated;
  wire [127:0] rotated;

  morus_round #(.WORDS(1)) u_round (
    .round_i(round_i), .x0_i(x0), .x1_i(x1), .x2_i(x2), .x3_i(x3),
    .message_i(message_i[32*word_i +: 32]), .x0_o(updated)
  );

  // The words of x3 can change places only once all have been read; three have moved down by then.
  morus_rotate u_rotate (.round_i(round_i), .x3_i({x3, state_i[256 +: 96]}), .x3_o(rotated));

  assign state_o = {{4{updated}}, {4{x4}}, last_word ? rotated : {4{x3}}, {4{x2}}, {4{x1}}};
  assign write_o = {selected, selected, selected | {4{last_word}}, selected, selected};
endmodule
