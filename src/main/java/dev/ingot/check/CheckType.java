package dev.ingot.check;

import dev.ingot.yaml.RecordSchema;

/**
 * A kind of check, as profiles name it. {@link CheckTypes} lists them all.
 *
 * @param stage unless a check names another
 * @param schema its own keys, and how they make a check
 */
public record CheckType(String name, Stage stage, RecordSchema<Check> schema) {}
