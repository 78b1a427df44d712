package dev.ingot.builder.engine;

import dev.ingot.builder.BuildJob;
import dev.ingot.builder.containerfile.Containerfile;
import dev.ingot.builder.containerfile.StepMounts;
import dev.ingot.builder.containerfile.UserContainerfile;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.builder.plan.Finish;
import dev.ingot.builder.plan.Plan;
import dev.ingot.builder.plan.Step;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.EngineKind;
import dev.ingot.profile.UserBuild;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Builds a plan in an engine. The result is not tagged, so a failed build changes no tag. */
public record EngineBuild(BuildJob job, Engine engine) {

  /** Reuses no layer from before {@code lastRefresh}, when a --refresh on this base started. */
  public EngineImage foundation(
      Fingerprint fingerprint, EngineImage base, Optional<Instant> lastRefresh) {
    Finish label =
        Finish.ofLabel(
            Fingerprint.LABEL, fingerprint.digest().toString(), job.plan().finish().location());
    return run(job.plan().foundation().exposingHiddenFailures(), label, base, lastRefresh, false);
  }

  /** Builds the user's Containerfile. {@code base} is a name in the engine. */
  public EngineImage containerfile(
      UserContainerfile file,
      UserBuild build,
      Optional<String> base,
      Optional<Instant> lastRefresh) {
    Map<String, String> arguments = new TreeMap<>(build.args());
    base.ifPresent(name -> arguments.put(UserBuild.BASE, name));
    UserContainerfile source =
        engine.kind() == EngineKind.PODMAN ? file.withMountsStamped(arguments.toString()) : file;
    List<Secret> secrets = new ArrayList<>(job.options().secrets());
    NetworkAccess.caBundle(job).ifPresent(secrets::add);
    BuildRequest request =
        new BuildRequest(
            source,
            source.files(),
            Optional.of(source.context()),
            build.target().map(target -> source.spellingOf(target.value())),
            arguments,
            NetworkAccess.proxies(job),
            secrets,
            lastRefresh,
            /* dockerFormat= */ true);
    return new BuildRun(job, engine, request).run();
  }

  /** Runs steps on the result of the user's Containerfile. */
  public EngineImage steps(List<Step> steps, EngineImage image) {
    Plan.Foundation foundation = new Plan.Foundation(job.plan().foundation().buildEnv(), steps);
    return run(
        foundation, Finish.empty(job.plan().finish().location()), image, Optional.empty(), true);
  }

  public EngineImage finish(Finish finish, EngineImage foundation) {
    boolean followsUserBuild = job.plan().userBuild().isPresent();
    return run(
        new Plan.Foundation(Map.of(), List.of()),
        finish,
        foundation,
        Optional.empty(),
        followsUserBuild);
  }

  private EngineImage run(
      Plan.Foundation steps,
      Finish finish,
      EngineImage base,
      Optional<Instant> lastRefresh,
      boolean dockerFormat) {
    List<Secret> secrets = steps.steps().isEmpty() ? List.of() : secretsOfSteps();
    Containerfile containerfile =
        Containerfile.forEngine(
            new Plan(job.plan().name(), steps, finish), secrets.stream().map(Secret::id).toList());
    // BuildKit accepts no image id after FROM, and a shared tag could move during the build.
    String pinned = Engine.temporaryName();
    Cleanup.Task unpin = engine.deferTagRemoval(pinned);
    try (unpin) {
      engine.tag(base.id(), pinned);
      BuildRequest request =
          new BuildRequest(
              containerfile,
              containerfile.context(),
              Optional.empty(),
              Optional.empty(),
              containerfile.arguments(pinned, base.user()),
              Map.of(),
              secrets,
              lastRefresh,
              dockerFormat);
      return new BuildRun(job, engine, request).run();
    }
  }

  private List<Secret> secretsOfSteps() {
    List<Secret> secrets = new ArrayList<>(job.options().secrets());
    secrets.addAll(NetworkAccess.secrets(job));
    secrets.add(Secret.of(StepMounts.CACHE_SCRIPT, Resources.text(EngineBuild.class, "cache.sh")));
    return secrets;
  }
}
