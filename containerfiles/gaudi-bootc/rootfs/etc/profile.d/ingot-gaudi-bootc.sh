HABANA_LOGS=/var/log/habana_logs/
RDMA_CORE_ROOT=/opt/habanalabs/rdma-core/src
RDMA_CORE_LIB=/opt/habanalabs/rdma-core/src/build/lib
RDMAV_FORK_SAFE=1
export HABANA_LOGS RDMA_CORE_ROOT RDMA_CORE_LIB RDMAV_FORK_SAFE
