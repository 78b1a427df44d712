package dev.ingot.report.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.ingot.report.Report;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Text;
import dev.ingot.yaml.TextFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;

/** The report that programs read, including the gate. */
public final class JsonFormat implements Format {
  private static final int MAX_MEGABYTES = 32;

  @Override
  public void write(Report report, Writer out) throws IOException {
    DefaultPrettyPrinter style =
        new DefaultPrettyPrinter()
            .withSeparators(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    Json.MAPPER
        .writer(style)
        .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
        .writeValue(out, report);
    out.write('\n');
  }

  /** Reads a report, or fails with "FILE: what is wrong with it". */
  public static Report read(Path file, Consumer<String> warnings) {
    String name = file.toString();
    return parse(TextFile.decode(TextFile.bytes(file, name, MAX_MEGABYTES), name, warnings), name);
  }

  /** Parses a report. Error messages call it {@code name}. */
  public static Report parse(String json, String name) {
    try {
      JsonNode tree = Json.MAPPER.readTree(json);
      if (tree.path("version").asInt() != Report.VERSION) {
        throw Failure.input(name + ": is not a JSON report of version " + Report.VERSION);
      }
      return Json.MAPPER.treeToValue(tree, Report.class);
    } catch (ValueInstantiationException | IllegalArgumentException e) {
      throw Failure.input(name + ": " + Objects.requireNonNullElse(e.getCause(), e).getMessage());
    } catch (JsonProcessingException e) {
      throw Failure.input(
          name + ": is not a whole JSON report: " + Text.shorten(e.getOriginalMessage(), 200));
    }
  }
}
