# shellcheck shell=sh
# Arguments: the names of a kernel's file and of its initramfs. Follows kernels.sh.
for kernel in $(bootable_kernels); do
  state=partial
  [ ! -s "/usr/lib/modules/$kernel/$1" ] || [ ! -s "/usr/lib/modules/$kernel/$2" ] || state=whole
  printf 'kernel\t%s\t%s\n' "$kernel" $state
done
print_kargs
