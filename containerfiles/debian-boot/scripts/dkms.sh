# shellcheck shell=sh disable=SC2154 # boot.sh sets kernel, home and manager.
# Arguments: OUTPUT RECORDS PACKAGE...
# Builds the packages' modules for the image's kernel, in a temporary stage. The image gets what
# this leaves under OUTPUT: the modules, their names in RECORDS, and the packages' settings.
output=$1 records=$1$2
shift 2
mkdir -p "$records" "$output$home/updates/dkms" /etc/dkms/framework.conf.d

# The packages' own scripts would build for a kernel that they guess, and may hide a failure.
: >/etc/dkms/no-autoinstall
install_packages dkms gcc make "$@"

if [ -s /run/secrets/module-key ]; then
  [ -s /run/secrets/module-certificate ] || fail "The secret module-key needs the secret module-certificate too."
  printf 'mok_signing_key=%s\nmok_certificate=%s\n' /run/secrets/module-key /run/secrets/module-certificate \
    >/etc/dkms/framework.conf.d/ingot.conf
fi

# Many Makefiles call uname, whatever DKMS tells it.
uname=$(command -v uname)
mv "$uname" "$uname.real"
cat >"$uname" <<SCRIPT
#!/bin/sh
if [ "\$*" = -r ]; then echo '$kernel'; else exec $uname.real "\$@"; fi
SCRIPT
chmod 755 "$uname"

files_of() {
  if [ "$manager" = apt ]; then dpkg-query -L "$1"; else rpm -ql --whatprovides "$1"; fi
}

# Arguments: PACKAGE NAME-VERSION
build() {
  name=${2%%-[0-9]*}
  [ "$name" != "$2" ] || name=${2%-*}
  version=${2#"$name"-}
  if ! dkms install --force --no-depmod -m "$name" -v "$version" -k "$kernel"; then
    find "/var/lib/dkms/$name/$version" -name make.log -exec tail -n 18 {} + >&2 || :
    fail "DKMS could not build $name $version for the image's kernel, $kernel."
  fi
  for module in "/var/lib/dkms/$name/$version/$kernel"/*/module/*.ko*; do
    [ -s "$module" ] || fail "DKMS reported no error, yet built no module of $name $version for $kernel."
    vermagic=$(modinfo -F vermagic "$module")
    [ "${vermagic%% *}" = "$kernel" ] || fail "${module##*/} was built for ${vermagic%% *}, not for the image's kernel, $kernel."
    [ ! -s /run/secrets/module-key ] || [ -n "$(modinfo -F sig_id "$module")" ] ||
      fail "DKMS did not sign ${module##*/}. The secret module-key must be PEM, and module-certificate DER."
    # depmod prefers updates/ to the kernel's own module of the same name.
    cp "$module" "$output$home/updates/dkms/"
    basename "$module" | sed 's/\.ko.*//; s/-/_/g' >>"$records/$1"
  done
}

# Copies the package's udev rules, firmware and tools, with links in their paths resolved.
keep_files() {
  files_of "$1" | while IFS= read -r file; do
    [ -f "$file" ] || continue
    file=$(readlink -f "${file%/*}/")/${file##*/}
    case $file in
      /usr/src/* | /usr/share/* | /usr/include/* | /etc/dkms/* | /var/*) ;;
      *) cp -P --preserve=mode --parents "$file" "$output" ;;
    esac
  done
}

for package; do
  package=${package%%=*}
  for directory in $(files_of "$package" | sed -nE 's,^/usr/src/([^/]+).*,\1,p' | sort -u); do
    [ ! -e "/usr/src/$directory/dkms.conf" ] || build "$package" "$directory"
  done
  [ -s "$records/$package" ] ||
    fail "The package $package contains no /usr/src/*/dkms.conf. Under kernel.dkms, name the one with the module's sources."
  keep_files "$package"
done
