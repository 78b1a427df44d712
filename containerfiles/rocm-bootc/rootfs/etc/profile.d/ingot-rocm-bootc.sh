PATH=/opt/rocm/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
ROCM_PATH=/opt/rocm
export PATH ROCM_PATH
