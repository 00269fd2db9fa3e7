// Chains the 16-bit words of a message as CBC does. ready_o falls for STALL cycles after each.
module toy_stream #(
  parameter integer STALL   = 2,
  parameter integer LATENCY = 7
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire [15:0] key_i,
  input  wire        valid_i,
  input  wire [15:0] data_i,
  input  wire        last_i,
  output wire        ready_o,
  output wire        valid_o,
  output wire [15:0] data_o,
  output wire        last_o
);
  reg  [3:0]                stall_q;
  reg  [15:0]               chain_q;
  reg  [18*LATENCY-1:0]     stages_q;
  wire [15:0]               mixed;
  wire                      taken  = valid_i && ready_o;
  wire [18*(LATENCY+1)-1:0] stages = {stages_q, taken, last_i, mixed};

  toy_mix #(.BITS(16)) u_mix (
    .decrypt_i(1'b0), .key_i(key_i), .tweak_i(chain_q), .data_i(data_i), .data_o(mixed)
  );

  always @(posedge clk_i) begin
    if (rst_i) stall_q <= 4'd0;
    else if (taken) stall_q <= STALL[3:0];
    else if (!ready_o) stall_q <= stall_q - 4'd1;

    if (rst_i || (taken && last_i)) chain_q <= 16'd0;
    else if (taken) chain_q <= mixed;

    stages_q <= rst_i ? {18*LATENCY{1'b0}} : stages[18*LATENCY-1:0];
  end

  assign ready_o                   = stall_q == 4'd0;
  assign {valid_o, last_o, data_o} = stages[18*LATENCY +: 18];
endmodule
