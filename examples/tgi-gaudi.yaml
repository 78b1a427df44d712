# Text Generation Inference on Gaudi, as a server on one card and sharded over two.
# It has run only against a stand-in server, never on a card. For usage, see docs/reference/vendors.md.
version: 1
name: tgi-gaudi
description: Checks for an image of TGI's Gaudi backend

vars:
  image: ghcr.io/huggingface/text-generation-inference:3.3.5-gaudi
  model: meta-llama/Llama-3.1-8B-Instruct
  # The answer that TGI's own tests expect from this model. Greedy decoding makes it deterministic.
  answer: " A Beginner’s Guide\nDeep learning is a subset of machine learning that involves the use of artificial neural networks to analyze and interpret data. It is a type of"

base:
  from: ${{ image }}

accelerator: {vendor: gaudi}

x-limits: &limits
  HOSTNAME: 127.0.0.1
  MAX_INPUT_TOKENS: "512"
  MAX_TOTAL_TOKENS: "1024"
  MAX_BATCH_SIZE: "4"
  MAX_BATCH_PREFILL_TOKENS: "2048"

x-question: &question
  path: /generate
  body: '{"inputs": "What is Deep Learning?", "parameters": {"max_new_tokens": 32, "details": true}}'
  concurrency: 4

x-server: &server
  type: service
  needs: [hl-smi, rdma]
  timeout: 20m
  env: *limits
  ready: {path: /generate, body: '{"inputs": "test", "parameters": {"max_new_tokens": 1}}'}
  requests:
    generate:
      <<: *question
      json: {generated_text: "${{ answer }}", details.generated_tokens: 32}

# No exact answer is known for the large models, so they only have to generate 32 tokens on the topic.
x-large: &large
  <<: *server
  default: false
  timeout: 1h
  requests:
    generate:
      <<: *question
      text: "(?i)neural|machine learning"
      json: {details.generated_tokens: 32}

checks:
  launcher: {type: command, run: text-generation-launcher --version, stdout: ^text-generation-launcher}
  rdma: {type: rdma}
  hl-smi: {type: hl-smi}
  one-card:
    <<: *server
    args: [--model-id, "${{ model }}"]
  # The image's entrypoint looks for the words "--sharded true", and does not recognise --sharded=true.
  two-cards:
    <<: *server
    count: 2
    args: [--model-id, "${{ model }}", --sharded, "true", --num-shard, "2"]
  mixtral-8x7b:
    <<: *large
    count: 4
    args: [--model-id, mistralai/Mixtral-8x7B-Instruct-v0.1, --sharded, "true", --num-shard, "4"]
  llama-70b:
    <<: *large
    count: 8
    args: [--model-id, meta-llama/Llama-3.3-70B-Instruct, --sharded, "true", --num-shard, "8"]
  kernel-log: {type: kernel-log}

publish:
  require: [hardware]
