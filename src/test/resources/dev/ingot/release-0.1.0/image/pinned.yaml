version: 1
name: pinned
base: {from: "oci:layout:base"}
