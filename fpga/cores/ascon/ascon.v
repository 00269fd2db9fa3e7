// Ascon-128 and Ascon-128a v1.2 (Dobraunig, Eichlseder, Mendel and Schlaeffer, "Ascon v1.2") and
// Ascon-AEAD128 (NIST SP 800-232) behind the AEAD kernel interface, in the architectures of
// chapter 7 of Fivez's thesis.
// A short block is padded here. Associated data must end in one, if need be of no bytes; FINAL
// pads a message that did not, and takes zeros on data_i.
module ascon #(
  parameter integer RATE       = 8,  // bytes: 8 or 16
  parameter integer NIST       = 0,  // 1 for Ascon-AEAD128, whose rate is 16
  parameter integer UNROLLED   = 1,  // rounds in a cycle
  parameter integer SERIALIZED = 0   // 1 for nine cycles a round
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         start_i,
  input  wire [2:0]   command_i,
  input  wire [7:0]   bytes_i,
  input  wire [127:0] key_i,
  input  wire [127:0] data_i,
  output wire         done_o,
  output reg  [127:0] data_o
);
  localparam [2:0]  INIT = 3'd0, ABSORB = 3'd1, DECRYPT = 3'd3, FINAL = 3'd4;
  localparam [7:0]  PAD       = NIST != 0 ? 8'h01 : 8'h80;
  localparam [63:0] SEPARATOR = NIST != 0 ? 64'h8000000000000000 : 64'd1;
  localparam [63:0] IV        = NIST != 0 ? 64'h00001000808c0001
                              : RATE == 8 ? 64'h80400c0600000000 : 64'h80800c0800000000;

  // Between two words and the bytes of a bus, either way.
  function [127:0] reorder(input [127:0] value);
    integer b;
    for (b = 0; b < 16; b = b + 1) reorder[8*b +: 8] = value[8*(NIST != 0 ? b ^ 7 : b) +: 8];
  endfunction

  reg [319:0] state_q, state_d;
  reg [127:0] mask, padding;
  reg [19:0]  write;
  reg         separated_q, padded_q;
  integer     i, p;

  wire is_init    = command_i == INIT;
  wire is_final   = command_i == FINAL;
  wire is_message = !is_init && !is_final && command_i != ABSORB;
  wire is_short   = bytes_i < RATE[7:0];
  wire separate   = (is_message || is_final) && !separated_q;

  wire [127:0] key       = reorder(key_i);
  wire [127:0] crypted   = (data_i ^ reorder(state_q[319:192])) & mask;
  wire [127:0] plaintext = command_i == DECRYPT ? crypted : data_i & mask;
  wire [319:0] added     = {reorder(plaintext ^ padding), 128'd0, separate ? SEPARATOR : 64'd0}
                           ^ (is_final ? {key, 192'd0} >> 8 * RATE : 320'd0);
  wire [127:0] keyed     = state_q[127:0] ^ key;

  wire         permute, add_key, tag;
  wire [3:0]   round, step;
  wire [319:0] permuted;
  wire [19:0]  permuted_parts;

  ascon_control #(
    .BLOCK_ROUNDS(RATE == 8 ? 6 : 8), .UNROLLED(UNROLLED), .SERIALIZED(SERIALIZED)
  ) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .init_i(is_init), .final_i(is_final),
    .last_block_i(is_message && is_short), .done_o(done_o),
    .permute_o(permute), .round_o(round), .step_o(step), .add_key_o(add_key), .tag_o(tag)
  );

  generate
    if (SERIALIZED != 0) begin : g_serialized
      ascon_round_step u_datapath (
        .round_i(round), .step_i(step), .state_i(state_q),
        .state_o(permuted), .write_o(permuted_parts)
      );
    end else begin : g_whole
      wire unused_step = |step;

      ascon_rounds #(.ROUNDS(UNROLLED)) u_datapath (
        .round_i(round), .state_i(state_q), .state_o(permuted)
      );
      assign permuted_parts = 20'hfffff;
    end
  endgenerate

  always @* begin
    {mask, padding} = 256'd0;
    for (i = 0; i < RATE; i = i + 1) begin
      mask[8*(15-i) +: 8] = {8{bytes_i > i[7:0]}};
      if (is_final ? i == 0 && !padded_q : bytes_i == i[7:0]) padding[8*(15-i) +: 8] = PAD;
    end
  end

  always @* begin
    state_d = is_init ? {IV, key, reorder(data_i)} : state_q ^ added;
    write   = {20{start_i}};
    if (add_key) {write[7:0], state_d[127:0]} = {8'hff, keyed};
    if (permute) {write, state_d} = {permuted_parts, permuted};
  end

  always @(posedge clk_i) begin
    for (p = 0; p < 20; p = p + 1) if (write[p]) state_q[16*p +: 16] <= state_d[16*p +: 16];

    if (start_i) begin
      separated_q <= is_message;
      padded_q    <= is_message && is_short;
    end

    if (tag) data_o <= reorder(keyed);
    else if (start_i && is_message) data_o <= crypted;
  end
endmodule
