// MORUS-640-128 v1.1 (Wu and Huang, "The Authenticated Cipher MORUS") behind the AEAD kernel
// interface, in the three architectures of chapter 6 of Fivez's thesis.
// FINAL takes the two lengths in bits on data_i, each as eight little-endian bytes.
module morus #(
  parameter integer CYCLES = 5  // in an update: 1 unrolled, 5 iterated, 20 serialized
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         start_i,
  input  wire [2:0]   command_i,
  input  wire [7:0]   bytes_i,
  input  wire [127:0] key_i,
  input  wire [127:0] data_i,
  output wire         done_o,
  output wire [127:0] data_o
);
  localparam [2:0]   INIT = 3'd0, DECRYPT = 3'd3, FINAL = 3'd4;
  localparam [255:0] FIBONACCI =
    256'hdd28b57342311120f12fc26d55183ddb_6279e990593722150d08050302010100;

  function [127:0] swap_bytes(input [127:0] value);
    integer b;
    for (b = 0; b < 16; b = b + 1) swap_bytes[8*b +: 8] = value[8*(15-b) +: 8];
  endfunction

  reg [639:0] state_q, state_d;
  reg [127:0] message_q, output_q, mask;
  reg [19:0]  write;
  integer     i, w;

  wire [127:0] s0 = state_q[0 +: 128], s1 = state_q[128 +: 128], s2 = state_q[256 +: 128];
  wire [127:0] s3 = state_q[384 +: 128], s4 = state_q[512 +: 128];
  wire [127:0] key       = swap_bytes(key_i);
  wire [127:0] data      = swap_bytes(data_i);
  wire [127:0] crypted   = (data ^ s0 ^ {s1[31:0], s1[127:32]} ^ (s2 & s3)) & mask;
  wire [127:0] plaintext = command_i == DECRYPT ? crypted : data & mask;

  wire start_init  = start_i && command_i == INIT;
  wire start_final = start_i && command_i == FINAL;
  wire start_block = start_i && !start_init && !start_final;
  wire         update, add_key, tag;
  wire [2:0]   round;
  wire [1:0]   word;
  wire [639:0] updated;
  wire [19:0]  updated_words;

  morus_control #(.CYCLES(CYCLES)) u_control (
    .clk_i(clk_i), .rst_i(rst_i),
    .init_i(start_init), .block_i(start_block), .final_i(start_final), .done_o(done_o),
    .update_o(update), .round_o(round), .word_o(word), .add_key_o(add_key), .tag_o(tag)
  );

  // The first round takes no message, so only the unrolled kernel needs it in the first cycle.
  generate
    if (CYCLES == 20) begin : g_serialized
      morus_quarter_round u_datapath (
        .round_i(round), .word_i(word), .state_i(state_q), .message_i(message_q),
        .state_o(updated), .write_o(updated_words)
      );
    end else begin : g_whole
      wire unused_word = |word;

      morus_rounds #(.ROUNDS(5 / CYCLES)) u_datapath (
        .round_i(CYCLES == 1 ? 3'd0 : round), .state_i(state_q),
        .message_i(CYCLES == 1 && start_block ? plaintext : message_q), .state_o(updated)
      );
      assign updated_words = 20'hfffff;
    end
  endgenerate

  always @* begin
    for (i = 0; i < 16; i = i + 1) mask[8*i +: 8] = {8{bytes_i > i[7:0]}};
  end

  always @* begin
    state_d = updated;
    write   = update ? updated_words : 20'd0;
    if (add_key) {write[7:4], state_d[128 +: 128]} = {4'hf, s1 ^ key};
    if (start_final) {write[19:16], state_d[512 +: 128]} = {4'hf, s4 ^ s0};
    if (start_init) {write, state_d} = {20'hfffff, FIBONACCI, {128{1'b1}}, key, data};
  end

  always @(posedge clk_i) begin
    for (w = 0; w < 20; w = w + 1) if (write[w]) state_q[32*w +: 32] <= state_d[32*w +: 32];

    if (start_init) message_q <= 128'd0;
    else if (start_final) message_q <= s3 ^ data;
    else if (start_block && CYCLES != 1) message_q <= plaintext;

    if (tag) output_q <= s1 ^ s2 ^ s3 ^ s4;
    else if (start_block) output_q <= crypted;
  end

  assign data_o = swap_bytes(output_q);
endmodule
