package dev.ingot.builder.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.engine.OwnImages;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.Platform;
import dev.ingot.system.Json;
import java.util.TreeMap;

/**
 * What a foundation is stored under.
 *
 * @param digest of everything that determines its content, and of nothing else
 */
public record Fingerprint(Digest digest, Layers layers) {
  /** Marks a foundation, so that an image under the wrong tag is noticed. */
  public static final String LABEL = "dev.ingot.foundation";

  /** For a foundation as an engine builds it. */
  public Fingerprint(Digest digest) {
    this(digest, Layers.STEPS);
  }

  public Fingerprint with(Layers other) {
    return new Fingerprint(digest, other);
  }

  /**
   * Covers what the steps do, but not their names or locations. The JSON keys are part of the
   * digest: renaming one would invalidate every stored foundation.
   *
   * @param base the digest of its config, which is the same in every mirror
   */
  public static Fingerprint of(Plan.Foundation foundation, String base, Platform platform) {
    ArrayNode all = Json.MAPPER.createArrayNode().add(base).add(platform.toString());
    for (Step step : foundation.steps()) {
      ObjectNode item = all.addObject();
      if (step.action() instanceof Step.Run run) {
        describe(run, foundation, item);
      } else if (step.action() instanceof Step.BuilderStage stage) {
        describe(stage.run(), foundation, item.putObject("aside"));
      } else if (step.action() instanceof Step.AddFiles added) {
        item.put("lay", new EntryTar(added.entries()).digest().toString());
      } else {
        item.put("path", ((Step.PutOnPath) step.action()).directory());
      }
    }
    return new Fingerprint(Digest.of(all.toString().getBytes(UTF_8)));
  }

  private static void describe(Step.Run run, Plan.Foundation foundation, ObjectNode item) {
    run.command().forEach(item.putArray("run")::add);
    new TreeMap<>(foundation.buildEnv()).forEach(item.putObject("env")::put);
    item.put("inputs", run.inputsDigest().toString());
  }

  /** Its foundation's tag in a repository. */
  public String tag() {
    return "foundation-" + key();
  }

  public String nameInEngine() {
    return OwnImages.FOUNDATION + key();
  }

  private String key() {
    return digest.hex() + (layers == Layers.PACKAGES ? "-packages" : "");
  }

  public boolean matches(Image image) {
    return digest.toString().equals(image.labels().get(LABEL));
  }
}
