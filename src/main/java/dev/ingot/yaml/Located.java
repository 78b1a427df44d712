package dev.ingot.yaml;

/** A value and where it was written, for messages that come after reading. */
public record Located<T>(T value, SourceLocation location) {}
