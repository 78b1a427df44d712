#!/bin/sh
# Gives a Debian image the trust store of EL9, with its links, and a stand-in for the update command.
set -eu
store=/etc/pki/ca-trust
mkdir -p $store/source/anchors $store/extracted/pem /etc/pki/tls/certs /usr/share/pki /etc/dnf/vars
mv /etc/ssl/certs/ca-certificates.crt /usr/share/pki/public.pem
rm -r /etc/ssl/certs /usr/sbin/update-ca-certificates
ln -s /etc/pki/tls/certs /etc/ssl/certs
ln -s $store/extracted/pem/tls-ca-bundle.pem /etc/pki/tls/certs/ca-bundle.crt
cat >/usr/bin/update-ca-trust <<SCRIPT
#!/bin/sh
find /usr/share/pki $store/source/anchors -type f -exec cat {} + >$store/extracted/pem/tls-ca-bundle.pem
chmod 444 $store/extracted/pem/tls-ca-bundle.pem
SCRIPT
chmod 755 /usr/bin/update-ca-trust
update-ca-trust
echo 9 >/etc/dnf/vars/releasever
