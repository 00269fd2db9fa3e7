// A tweakable block cipher that takes a block in every cycle. data_o is valid with done_o only.
module toy_pipelined #(
  parameter integer BITS    = 32,
  parameter integer LATENCY = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  input  wire            decrypt_i,
  input  wire [BITS-1:0] key_i,
  input  wire [BITS-1:0] tweak_i,
  input  wire [BITS-1:0] data_i,
  output wire            done_o,
  output wire [BITS-1:0] data_o
);
  reg  [LATENCY-1:0]          valid_q;
  reg  [BITS*LATENCY-1:0]     data_q;
  wire [BITS-1:0]             mixed;
  wire [LATENCY:0]            valid = {valid_q, start_i};
  wire [BITS*(LATENCY+1)-1:0] data  = {data_q, start_i ? mixed : ~mixed};

  toy_mix #(.BITS(BITS)) u_mix (
    .decrypt_i(decrypt_i), .key_i(key_i), .tweak_i(tweak_i), .data_i(data_i), .data_o(mixed)
  );

  always @(posedge clk_i) begin
    valid_q <= rst_i ? {LATENCY{1'b0}} : valid[LATENCY-1:0];
    data_q  <= data[BITS*LATENCY-1:0];
  end

  assign done_o = valid[LATENCY];
  assign data_o = data[BITS*LATENCY +: BITS];
endmodule
