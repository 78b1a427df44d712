package dev.ingot.oci.registry;

import static dev.ingot.oci.registry.FaultyProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Referrers;
import dev.ingot.oci.store.Store;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.Tools;
import dev.ingot.system.Command;
import dev.ingot.system.Workers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(300)
class ReferrersIT {

  private static final String TYPE = "application/vnd.example.note";
  private static final String API = "GET .*/referrers/";
  private static final String SHARED_TAG = ".*/manifests/sha256-[0-9a-f]{64}$";

  private static RegistryRig registry;

  @RegisterExtension final TestRun run = new TestRun();
  private final String name = "/" + UUID.randomUUID();
  private FaultyProxy proxy;
  private Manifest image;

  @BeforeAll
  static void start() {
    registry = RegistryRig.plain();
  }

  @AfterAll
  static void stop() {
    if (registry != null) {
      registry.close();
    }
  }

  @BeforeEach
  void pushImage() throws IOException {
    proxy = new FaultyProxy(registry.address());
    image = TestImage.of("linux/amd64").putIn(store()).manifest();
  }

  @AfterEach
  void stopProxy() throws IOException {
    proxy.close();
  }

  @Test
  void sixteenWritersAtOnceLoseNothingEvenForOras() {
    List<Integer> writers = IntStream.range(0, 16).boxed().toList();
    try (Workers workers = new Workers(writers.size())) {
      workers.forEach(
          writers, number -> attach(run.open(registry.address() + name), "note " + number));
    }

    assertThat(listed()).hasSize(16);
    assertThat(discover("--plain-http", registry.address() + name)).hasSameElementsAs(listed());
    assertThat(run.progress.warnings).allMatch(warning -> warning.contains("Trying again"));
  }

  @Test
  void whatAnotherToolOverwroteIsStillFoundAndWhatItAddedIsKept() {
    Digest first = attach(store(), "first").digest();
    store().tag(Manifest.index(List.of()), "sha256-" + image.digest().hex());
    oras(
        "attach",
        "--plain-http",
        "--artifact-type=" + TYPE,
        "--annotation=by=oras",
        registry.address() + name + "@" + image.digest());
    assertThat(listed()).hasSize(2).contains(first);

    attach(store(), "third");

    assertThat(discover("--plain-http", registry.address() + name)).hasSize(3);
  }

  @Test
  void aDeletedReferrerIsGoneAndBlocksNoOther() {
    Tools.require("crane");
    Shell.output(
        "crane", "delete", registry.address() + name + "@" + attach(store(), "wrong").digest());
    assertThat(listed()).isEmpty();

    Digest kept = attach(store(), "right").digest();

    assertThat(discover("--plain-http", registry.address() + name)).containsExactly(kept);
  }

  @Test
  void immutableTagsLoseNothingEither() {
    attach(store(), "first");
    proxy.on("PUT " + SHARED_TAG, ALWAYS, it -> it.answer(412, "the tag is immutable"));

    attach(store(), "second");

    assertThat(listed()).hasSize(2);
    assertThat(run.progress.warnings)
        .singleElement()
        .asString()
        .contains("immutable", "oras may not");
  }

  @Test
  void aRegistryWithTheApiGetsNoTagsAndIsReadPageByPage() {
    promiseToList();
    proxy.on(API, 1, it -> it.answer(200, page(note(store(), "first"))));
    proxy.on(API, 1, it -> it.answer(200, page(note(store(), "second"))));
    Manifest first = attach(store(), "first");
    Manifest second = attach(store(), "second");
    proxy.on(API + ".*page=2", 1, it -> it.answer(503, ""));
    proxy.on(API + ".*page=2", 1, it -> it.answer(200, page(second)));
    proxy.on(API + ".*page=2", 1, it -> it.answer(404, ""));
    proxy.on(API, ALWAYS, it -> it.answer(200, page(first), "Link: <?page=2>; rel=\"next\""));

    assertThat(listed()).containsExactlyInAnyOrder(first.digest(), second.digest());
    assertThat(store().tags("")).isEmpty();
    assertThatThrownBy(this::listed).hasMessageEndingWith("a page is missing");
    assertThatThrownBy(this::listed).hasMessageEndingWith("the pagination does not end");
  }

  @Test
  void aRegistryThatPromisesAListingAndHasNoApiLosesNothing() {
    promiseToList();

    Digest attached = attach(store(), "note").digest();

    assertThat(listed()).containsExactly(attached);
  }

  @Test
  void anApiThatServesAStaleListHidesNothing() {
    promiseToList();
    Manifest first = note(store(), "first");
    proxy.on(API, ALWAYS, it -> it.answer(200, page(first)));

    attach(store(), "first");
    Manifest second = attach(store(), "second");

    assertThat(listed()).containsExactlyInAnyOrder(first.digest(), second.digest());
  }

  @Test
  void aManifestWithASubjectInACopiedIndexGetsListed() {
    Store layout = run.layout("directory");
    TestImage.of("linux/amd64").putIn(layout);
    Manifest note = note(layout, "attestation");
    layout.putManifest(note);

    run.copier()
        .copy(layout, Manifest.index(List.of(image.descriptor(), note.descriptor())), store());

    assertThat(discover("--plain-http", registry.address() + name)).containsExactly(note.digest());
  }

  @Test
  void aFullPageOfTagsWithNoLinkIsNotTheLast() {
    String full =
        IntStream.range(1000, 2000)
            .mapToObj(number -> "\"a" + number + "\"")
            .collect(Collectors.joining(",", "{\"tags\": [", "], \"name\": \"app\"}"));
    proxy.on("tags/list.*last=a1999$", 1, it -> it.answer(200, "{\"tags\": [\"b\"]}"));
    proxy.on("tags/list", ALWAYS, it -> it.answer(200, full));

    assertThat(store().tags("")).hasSize(1001).endsWith("b");
    assertThat(store().tags("")).as("from a registry that ignores last").hasSize(1000);
  }

  @Test
  void tagsAreReadPageByPageAndACutPageAgain() {
    Digest attached = attach(store(), "on the last page").digest();
    proxy.on("GET " + SHARED_TAG, ALWAYS, it -> it.answer(404, ""));
    proxy.on(
        "tags/list\\?n=1000$",
        ALWAYS,
        it ->
            it.answer(
                200, "{\"tags\": [\"a\"]}", "Link: </v2" + name + "/tags/list?last=a>; rel=next"));
    proxy.on("tags/list", 1, it -> it.answer(200, "{\"tags\": [\"b\""));

    assertThat(listed()).containsExactly(attached);
  }

  @Test
  void aRedirectToAWebPageMeansThatThereIsNoApi() {
    Digest attached = attach(store(), "note").digest();
    proxy.on(API, ALWAYS, it -> it.answer(303, "", "Location: /package-page"));

    assertThat(listed()).containsExactly(attached);
    assertThat(proxy.requests("package-page")).isEmpty();
  }

  @Test
  void aLayoutKeepsThemWhereOrasLooksAndStillHasOneImage() {
    Store layout = run.layout("directory");
    TestImage.of("linux/amd64").putIn(layout);
    layout.tag(image, "v1");

    Digest attached = attach(layout, "note").digest();
    attach(layout, "note");

    assertThat(discover("--oci-layout", run.home.resolve("directory").toString()))
        .containsExactly(attached);
    assertThat(new Referrers(layout, image.digest()).list()).hasSize(1);
    assertThat(new Referrers(layout, attached).list()).isEmpty();
    assertThat(layout.findDefaultManifest().map(Manifest::digest)).contains(image.digest());
  }

  private Store store() {
    return run.open(proxy.address() + name);
  }

  private void promiseToList() {
    proxy.on(
        "PUT .*/manifests/",
        ALWAYS,
        it -> {
          it.ask();
          it.answer(201, "", "OCI-Subject: " + image.digest());
        });
  }

  private Manifest note(Store store, String text) {
    Artifact.Part part = new Artifact.Part("note.txt", "text/plain", text.getBytes(UTF_8));
    return new Artifact(TYPE, Map.of("text", text), List.of(part)).putIn(store, image);
  }

  private Manifest attach(Store store, String text) {
    Manifest manifest = note(store, text);
    new Referrers(store, image.digest()).add(List.of(manifest), run.progress::warn);
    return manifest;
  }

  private List<Digest> listed() {
    return new Referrers(store(), image.digest()).list().stream().map(Manifest::digest).toList();
  }

  private List<Digest> discover(String option, String repository) {
    String json =
        oras(
            "discover",
            option,
            "--format=json",
            "--artifact-type=" + TYPE,
            repository + "@" + image.digest());
    return Pattern.compile("\"digest\": \"(.*)\"")
        .matcher(json)
        .results()
        .map(it -> Digest.parse(it.group(1)))
        .filter(it -> !it.equals(image.digest()))
        .toList();
  }

  private static String oras(String... arguments) {
    Tools.require("oras");
    return Shell.run(Command.of("oras").with(arguments)).orFail("run oras");
  }

  private static String page(Manifest referrer) {
    return new String(Manifest.index(List.of(referrer.asReferrer())).bytes(), UTF_8);
  }
}
