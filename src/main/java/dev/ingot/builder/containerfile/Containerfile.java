package dev.ingot.builder.containerfile;

import static dev.ingot.builder.containerfile.ContainerfileSyntax.CONTINUED;
import static dev.ingot.builder.containerfile.ContainerfileSyntax.NEWLINE;

import dev.ingot.builder.DebianBootstrap;
import dev.ingot.builder.engine.DownloadCache;
import dev.ingot.builder.engine.NetworkAccess;
import dev.ingot.builder.plan.Entry;
import dev.ingot.builder.plan.Finish;
import dev.ingot.builder.plan.Plan;
import dev.ingot.builder.plan.Step;
import dev.ingot.profile.Profile;
import dev.ingot.system.SafeFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A plan as a Containerfile and its context, which plain Podman and BuildKit both build. */
public final class Containerfile {
  public static final String FILE_NAME = "Containerfile";
  static final String SIGNATURE = "# Rendered by Ingot";
  static final String BASE = "BASE";
  static final String BASE_USER = "BASE_USER";

  private final BuildContext context = new BuildContext();
  private final Set<BuildContext.Inputs> inputStages = new LinkedHashSet<>();
  private final List<String> body = new ArrayList<>();
  private final Map<String, Step> markers = new LinkedHashMap<>();
  private final boolean needsNewline;
  private final String text;
  private String stage = "foundation";

  /**
   * Renders {@code plan}.
   *
   * @param base the default of the build argument {@link #BASE}
   * @param secrets the ids of the secrets that each step mounts
   */
  public Containerfile(Plan plan, Optional<String> base, List<String> secrets) {
    List<String> settings = settings(plan.finish().settings());
    needsNewline = settings.stream().anyMatch(line -> line.contains("\"${" + NEWLINE + "}\""));
    addFoundation(plan.foundation(), secrets);
    addFinish(plan.finish(), settings);

    List<String> blocks = new ArrayList<>();
    blocks.add(header(plan.name(), base.isPresent()));
    blocks.add("ARG " + BASE + base.map(name -> "=" + ContainerfileSyntax.word(name)).orElse(""));
    inputStages.forEach(inputs -> blocks.add(inputs.text()));
    blocks.addAll(body);
    text = String.join("\n\n", blocks) + "\n";
  }

  String text() {
    return text;
  }

  Map<String, SafeFiles.Content> contextFiles() {
    return context.files();
  }

  /** The steps in order, each by a piece of text that is in its instruction alone. */
  public Map<String, Step> markers() {
    return Collections.unmodifiableMap(markers);
  }

  /** The build arguments for a base of this name, which runs as this user. */
  public Map<String, String> arguments(String base, String baseUser) {
    Map<String, String> arguments = new TreeMap<>(Map.of(BASE, base));
    if (body.contains(restoreUser())) {
      arguments.put(BASE_USER, baseUser);
    }
    if (needsNewline) {
      arguments.put(NEWLINE, "\n");
    }
    return arguments;
  }

  private String header(String name, boolean hasBase) {
    return """
        %s from the profile %s. Change the profile, not this file.
        #
        #   podman build%s%s ."""
        .formatted(
            SIGNATURE,
            name,
            hasBase ? "" : " --build-arg " + BASE + "=IMAGE",
            needsNewline ? " --build-arg " + NEWLINE + "=$'\\n'" : "");
  }

  private void addFoundation(Plan.Foundation foundation, List<String> secrets) {
    boolean runs = foundation.steps().stream().anyMatch(step -> step.action() instanceof Step.Run);
    body.add("FROM ${" + BASE + "} AS foundation" + (runs ? "\nUSER 0:0" : ""));
    Map<String, String> env = new LinkedHashMap<>(foundation.buildEnv());
    for (Step step : foundation.steps()) {
      if (step.action() instanceof Step.Run run) {
        Optional<BuildContext.Inputs> inputs =
            Optional.of(run.inputs()).filter(files -> !files.isEmpty()).map(context::addInputs);
        inputs.ifPresent(inputStages::add);
        addRun(step, run, inputs, env, secrets);
      } else if (step.action() instanceof Step.BuilderStage builder) {
        addAside(step, builder, env, secrets);
      } else if (step.action() instanceof Step.AddFiles added) {
        addLay(step, added);
      } else if (step.action() instanceof Step.PutOnPath path) {
        body.add(
            "ENV PATH=%s:\"${PATH:-%s}\""
                .formatted(ContainerfileSyntax.word(path.directory()), DebianBootstrap.PATH));
        env.computeIfPresent("PATH", (name, rest) -> path.directory() + ":" + rest);
      }
    }
    if (runs) {
      body.add(restoreUser());
    }
  }

  private static String restoreUser() {
    return """
        # If the base has a USER, pass it as --build-arg %1$s=NAME to get it back.
        ARG %1$s=""
        USER "${%1$s}\""""
        .formatted(BASE_USER);
  }

  private void addRun(
      Step step,
      Step.Run run,
      Optional<BuildContext.Inputs> inputs,
      Map<String, String> env,
      List<String> secrets) {
    // ENV would stay in the image's config, and ARG loses to a variable of the base's.
    String marker = "INGOT_STEP=" + (markers.size() + 1);
    List<String> command = new ArrayList<>(List.of("/usr/bin/env", marker));
    env.forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(NetworkAccess.wrapper(secrets));
    List<String> parts = new ArrayList<>();
    if (DownloadCache.serve(run, secrets)) {
      command.addAll(DownloadCache.WRAPPER);
      parts.add(DownloadCache.MOUNT);
    }
    command.addAll(run.command());

    inputs.ifPresent(
        held ->
            parts.add("--mount=type=bind,from=%s,target=%s".formatted(held.stage(), Step.INPUTS)));
    secrets.forEach(id -> parts.add(NetworkAccess.mount(id)));
    parts.add(ContainerfileSyntax.array(command));

    markers.put("\"" + marker + "\"", step);
    String remark = run.remark().isEmpty() ? step.name() : "run:\n" + run.remark().indent(2);
    body.add(ContainerfileSyntax.comment(remark) + "\nRUN " + String.join(CONTINUED, parts));
  }

  private void addAside(
      Step step, Step.BuilderStage builder, Map<String, String> env, List<String> secrets) {
    int number = markers.size() + 1;
    // Podman holds back a stage that directly follows its own base, and starts the next beside it.
    // If the step then fails, that one's container stays. So the inputs come in between.
    BuildContext.Inputs inputs = context.addInputs(builder.run().inputs()).again(number);
    body.add(inputs.text());
    body.add("FROM %s AS aside-%d".formatted(stage, number));
    addRun(step, builder.run(), Optional.of(inputs), env, secrets);
    body.add(
        "FROM %s AS foundation-%d\nCOPY --from=aside-%<d %s/ /"
            .formatted(stage, number, Step.BuilderStage.MADE));
    stage = "foundation-" + number;
  }

  private void addLay(Step step, Step.AddFiles added) {
    // Unlike COPY, unpacking a tar leaves the directories and links on the way to a file as they
    // are.
    String instruction = "ADD " + context.addTar(added.entries()) + " /";
    String paths = added.entries().stream().map(Entry::path).collect(Collectors.joining("\n"));
    markers.put(instruction, step);
    body.add(
        ContainerfileSyntax.comment(step.name() + ":\n" + paths.indent(2)) + "\n" + instruction);
  }

  private void addFinish(Finish finish, List<String> settings) {
    body.add("FROM " + stage);
    if (!finish.entries().isEmpty()) {
      Step.AddFiles added = new Step.AddFiles(finish.entries());
      addLay(new Step("files", finish.location(), added), added);
    }
    if (needsNewline) {
      // Podman 4 does not know ${NAME:?}.
      body.add(
          """
          # Values below hold line feeds. Stop, rather than drop them, if the argument is missing.
          ARG %1$s
          RUN ["/bin/sh", "-c", ": \\"${%1$s:?see the top of the Containerfile}\\""]"""
              .formatted(NEWLINE));
    }
    body.add(String.join("\n", settings));
    if (finish.settings().workdir().isPresent()) {
      finish.entries().stream()
          .filter(entry -> entry.content() instanceof Entry.Text)
          .findFirst()
          .map(entry -> context.addTar(List.of(entry)))
          .ifPresent(
              tar ->
                  body.add(
                      "# Podman 4 makes a WORKDIR only along with a later layer, so one file comes again.\nADD "
                          + tar
                          + " /"));
    }
  }

  private static List<String> settings(Profile.Settings settings) {
    List<String> lines = new ArrayList<>();
    if (!settings.env().isEmpty()) {
      lines.add("ENV " + pairs(settings.env()));
    }
    if (!settings.libraryPaths().isEmpty()) {
      lines.add(
          "ENV %1$s=%2$s\"${%1$s:+:$%1$s}\""
              .formatted(
                  Finish.LIBRARY_PATH,
                  ContainerfileSyntax.word(String.join(":", settings.libraryPaths()))));
    }
    lines.add("LABEL " + pairs(settings.labels()));
    settings.user().ifPresent(user -> lines.add("USER " + ContainerfileSyntax.word(user)));
    settings
        .workdir()
        .ifPresent(directory -> lines.add("WORKDIR " + ContainerfileSyntax.word(directory)));
    settings
        .entrypoint()
        .ifPresent(words -> lines.add("ENTRYPOINT " + ContainerfileSyntax.array(words)));
    settings.cmd().ifPresent(words -> lines.add("CMD " + ContainerfileSyntax.array(words)));
    return lines;
  }

  private static String pairs(Map<String, String> values) {
    return values.entrySet().stream()
        .map(
            pair ->
                ContainerfileSyntax.word(pair.getKey())
                    + "="
                    + ContainerfileSyntax.word(pair.getValue()))
        .collect(Collectors.joining(CONTINUED));
  }
}
