# shellcheck shell=sh
# Arguments: the names of a kernel's file and of its initramfs. Follows kernels.sh.
for kernel in $(bootable_kernels); do
  state=incomplete
  [ ! -s "/usr/lib/modules/$kernel/$1" ] || [ ! -s "/usr/lib/modules/$kernel/$2" ] || state=complete
  printf 'kernel\t%s\t%s\n' "$kernel" $state
done
print_kargs
