package dev.ingot.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * What a part of a document may hold. One declaration drives inheritance, validation, reading and
 * the JSON Schema, so that they cannot disagree.
 */
public sealed interface Schema<T>
    permits ScalarSchema, ListSchema, MapSchema, RecordSchema, VariantSchema {
  /** What results when {@code written} is laid over {@code inherited}. Neither is validated yet. */
  Node merge(Node inherited, Node written);

  /**
   * Reports all that is wrong, and returns the node in its normal form.
   *
   * @param name the key that holds the node, for messages
   */
  Node validate(Node node, String name, Problems problems);

  /** Reads a node that conformed with no problem. */
  T read(Node conformed);

  /** Describes one file, in which any key may be left to an ancestor or be removed. */
  ObjectNode jsonSchema();
}
