package dev.ingot.yaml;

/** A value and where it was written, so that later error messages can point to it. */
public record Located<T>(T value, SourceLocation location) {}
