version: 1
name: locked
base:
  from: ["oci:debian", registry.example.com/debian:12]
  packageManager: apt
repositories:
  vendor: {url: "http://127.0.0.1:18761", suite: stable, components: [main], priority: 600, keys: [key.asc]}
packages: [vendor-tool]
pip: ["python-dateutil>=2.8"]
python: {interpreter: python3, basePackages: true}
run: ["true"]
