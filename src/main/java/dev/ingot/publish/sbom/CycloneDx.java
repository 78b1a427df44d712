package dev.ingot.publish.sbom;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.packageurl.MalformedPackageURLException;
import com.github.packageurl.PackageURL;
import dev.ingot.check.inventory.Inventory;
import dev.ingot.check.inventory.LicenseName;
import dev.ingot.check.inventory.Software;
import dev.ingot.check.inventory.Spdx;
import dev.ingot.engine.EngineImage;
import dev.ingot.system.Text;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.cyclonedx.Version;
import org.cyclonedx.exception.GeneratorException;
import org.cyclonedx.generators.BomGeneratorFactory;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.Dependency;
import org.cyclonedx.model.License;
import org.cyclonedx.model.LicenseChoice;
import org.cyclonedx.model.Metadata;
import org.cyclonedx.model.Property;
import org.cyclonedx.model.license.Expression;
import org.cyclonedx.model.metadata.ToolInformation;

/**
 * Writes an inventory as CycloneDX 1.6. The same image under the same name gives the same bytes.
 */
final class CycloneDx {

  private static final Pattern SPDX_OPERATOR = Pattern.compile(" (?:AND|OR|WITH) ");

  private final Inventory inventory;

  /**
   * The SPDX IDs that CycloneDX accepts, by their lower-case form. Other licences are given by
   * name.
   */
  private final Map<String, String> spdxIds = new HashMap<>();

  CycloneDx(Inventory inventory) {
    this.inventory = inventory;
    Spdx.IDS.forEach(id -> spdxIds.put(id.toLowerCase(Locale.ROOT), id));
  }

  String render(String name, EngineImage image) {
    Component container =
        component(Component.Type.CONTAINER, name, image.configDigest().toString());
    container.setBomRef("image");
    Bom bom = new Bom();
    bom.setSerialNumber(
        "urn:uuid:" + UUID.nameUUIDFromBytes((name + image.configDigest()).getBytes(UTF_8)));
    bom.setMetadata(metadata(container, image.created()));
    if (!inventory.system().isEmpty()) {
      bom.addComponent(
          component(Component.Type.OPERATING_SYSTEM, inventory.system(), inventory.release()));
    }
    Dependency contents = new Dependency(container.getBomRef());
    Set<String> seen = new HashSet<>();
    for (Software software : inventory.software()) {
      Component component = component(software);
      if (seen.add(component.getBomRef())) {
        bom.addComponent(component);
        contents.addDependency(new Dependency(component.getBomRef()));
      }
    }
    bom.addDependency(contents);
    try {
      return BomGeneratorFactory.createJson(Version.VERSION_16, bom).toJsonString() + "\n";
    } catch (GeneratorException e) {
      throw new AssertionError("an SBOM contains only plain values", e);
    }
  }

  private static Metadata metadata(Component container, Instant created) {
    ToolInformation tools = new ToolInformation();
    String version =
        Objects.requireNonNullElse(CycloneDx.class.getPackage().getImplementationVersion(), "");
    tools.setComponents(List.of(component(Component.Type.APPLICATION, "ingot", version)));
    Metadata metadata = new Metadata();
    metadata.setTimestamp(Date.from(created));
    metadata.setToolChoice(tools);
    metadata.setComponent(container);
    return metadata;
  }

  private Component component(Software software) {
    boolean driver = software.ecosystem() == Software.Ecosystem.KERNEL_MODULE;
    Component component =
        component(
            driver ? Component.Type.DEVICE_DRIVER : Component.Type.LIBRARY,
            software.name(),
            software.version());
    Optional<String> url = packageUrl(software);
    url.ifPresent(component::setPurl);
    // One package may be installed in several environments.
    component.setBomRef((url.orElse(software.name()) + " " + software.location()).strip());
    if (!software.licenses().isEmpty()) {
      component.setLicenses(licenses(software.licenses()));
    }
    if (!software.location().isEmpty()) {
      component.addProperty(new Property("ingot:location", software.location()));
    }
    return component;
  }

  private static Component component(Component.Type type, String name, String version) {
    Component component = new Component();
    component.setType(type);
    component.setName(name);
    if (!version.isEmpty()) {
      component.setVersion(version);
    }
    return component;
  }

  /** CycloneDX takes either one expression or a list of licences. */
  private LicenseChoice licenses(List<String> declared) {
    LicenseChoice choice = new LicenseChoice();
    if (declared.size() == 1 && isSpdxExpression(declared.get(0))) {
      choice.setExpression(new Expression(declared.get(0)));
      return choice;
    }
    Map<String, License> distinct = new LinkedHashMap<>();
    for (String text : declared) {
      License license = new License();
      Optional<String> id = spdxId(LicenseName.canonical(text)).or(() -> spdxId(text));
      id.ifPresentOrElse(license::setId, () -> license.setName(text));
      distinct.put(id.orElse(text), license);
    }
    distinct.values().forEach(choice::addLicense);
    return choice;
  }

  private Optional<String> spdxId(String name) {
    return Optional.ofNullable(spdxIds.get(name.toLowerCase(Locale.ROOT)));
  }

  /** Whether the text joins several SPDX IDs with operators. */
  private boolean isSpdxExpression(String text) {
    List<String> terms =
        SPDX_OPERATOR.splitAsStream(text).map(term -> term.replaceAll("^\\(+|\\)+$", "")).toList();
    return terms.size() > 1
        && terms.stream()
            .allMatch(term -> term.startsWith("LicenseRef-") || spdxId(term).isPresent());
  }

  /** Empty if the name is not valid in a package URL. */
  private Optional<String> packageUrl(Software software) {
    TreeMap<String, String> qualifiers = new TreeMap<>(software.details());
    String version = software.version();
    String namespace = null;
    if (software.ecosystem().isSystem()) {
      namespace = inventory.system().isEmpty() ? "unknown" : inventory.system();
      qualifiers.put(
          "distro",
          inventory.release().isEmpty() ? namespace : namespace + "-" + inventory.release());
    }
    if (software.ecosystem() == Software.Ecosystem.RPM && version.contains(":")) {
      qualifiers.put("epoch", version.substring(0, version.indexOf(':')));
      version = version.substring(version.indexOf(':') + 1);
    }
    String type =
        switch (software.ecosystem()) {
          case DEB, RPM, APK, CONDA -> Text.enumName(software.ecosystem());
          case PIP -> "pypi";
          case KERNEL_MODULE -> "generic";
        };
    try {
      return Optional.of(
          new PackageURL(
                  type,
                  namespace,
                  software.name(),
                  version.isEmpty() ? null : version,
                  qualifiers.isEmpty() ? null : qualifiers,
                  null)
              .canonicalize());
    } catch (MalformedPackageURLException e) {
      return Optional.empty();
    }
  }
}
