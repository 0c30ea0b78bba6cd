/** What a file's name tells of its role. Patterns are written as in `.gitignore`. */
import ignore from "ignore";

export type Matcher = (path: string) => boolean;

export function matcher(patterns: readonly string[]): Matcher {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (path) => rules.ignores(path);
}

/** Patterns divided by white space, in which `.JS` stands for any ending of a script. */
function names(patterns: string): Matcher {
  const endings = ["js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts"];
  return matcher(
    patterns.trim().split(/\s+/).flatMap((pattern) =>
      pattern.endsWith(".JS") ? endings.map((end) => pattern.slice(0, -2) + end) : [pattern]
    ),
  );
}

export const isUsualTest: Matcher = names(`
  test/ tests/ __tests__/ e2e/ cypress/ **/src/*Test/
  fixtures/ __fixtures__/ testdata/ test_data/ test-data/ __mocks__/ __snapshots__/
  *.snap *.snapshot *.golden *.bats
  test.JS tests.JS test-*.JS *[._-]test.JS *[._-]spec.JS *.test-d.ts **/spec/**/*Spec.JS
  conftest.py test.py tests.py test_*.py *_test.py *_tests.py
  *_test.go tests.rs *_test.rs *_tests.rs
  *_spec.rb *_test.rb **/spec/**/*.rb **/spec/support/
`);

export const isDocument: Matcher = names(`
  *.md *.mdx *.markdown *.rst *.adoc README README.txt LICEN[CS]E LICEN[CS]E.txt LICEN[CS]E-*
  COPYING NOTICE AUTHORS CHANGELOG CHANGES CHANGES.txt
  **/doc*/**/*.png **/doc*/**/*.jpg **/doc*/**/*.gif **/doc*/**/*.svg **/doc*/**/*.pdf
`);

/** Whether the file declares packages or locks their versions, so that an install depends on it. */
export const isManifest: Matcher = names(`
  package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock
  bun.lock bun.lockb deno.json deno.jsonc deno.lock
  pyproject.toml setup.py setup.cfg requirements*.txt **/requirements/*.txt Pipfile Pipfile.lock
  poetry.lock uv.lock pdm.lock
  go.mod go.sum go.work go.work.sum Cargo.toml Cargo.lock
  Gemfile Gemfile.lock *.gemspec pom.xml build.gradle build.gradle.kts
`);

/** Harness wherever they lie in the repository. */
export const isPipelineFile: Matcher = names(`
  **/.stepwell/pipeline.yaml **/.stepwell/work.yaml **/.stepwell/cases/
`);
export const isWorkflow: Matcher = names(`
  /.github/workflows/ /.github/actions/ /.forgejo/workflows/ /.gitea/workflows/ /.circleci/
  /.buildkite/ /.gitlab-ci.yml /.travis.yml /azure-pipelines.yml /bitbucket-pipelines.yml Jenkinsfile
`);

/** Code that a runner loads unasked, or in its own place, and that bears on all of its tests. */
export const isRunnerHook: Matcher = names(`
  sitecustomize.py usercustomize.py /pytest.py /unittest.py /pytest/ /unittest/
  **/node_modules/.bin/ **/node_modules/assert/ **/node_modules/chai/ **/node_modules/expect/
`);

export const isRunnerSettings: Matcher = names(`
  jest.config.* jest.*.config.* jest[.-]setup.* jest-preset.* setupTests.*
  vitest.config.* vitest.*.config.* vitest.workspace.* vitest.projects.* vitest[.-]setup.*
  .mocharc* mocha.opts ava.config.* .taprc jasmine.json jasmine.mjs karma.conf.* node.config.json
  playwright.config.* cypress.config.* bunfig.toml .c8rc* .nycrc* nyc.config.*
  pytest.ini .pytest.ini pytest.toml .pytest.toml tox.toml noxfile.py .coveragerc
  **/.cargo/config **/.cargo/config.toml nextest.toml .rspec spec_helper.rb
`);

/** Settings that are harness only where a check starts the program. */
export const SETTINGS_BY_PROGRAM: ReadonlyMap<string, Matcher> = new Map(
  Object.entries({
    biome: "biome.json biome.jsonc",
    eslint: "eslint.config.* .eslintrc* .eslintignore",
    flake8: ".flake8",
    "golangci-lint": ".golangci.*",
    just: "[Jj]ustfile .justfile",
    lerna: "lerna.json",
    mypy: "mypy.ini .mypy.ini",
    nx: "nx.json project.json",
    prettier: "prettier.config.* .prettierrc* .prettierignore",
    rake: "Rakefile",
    ruff: "ruff.toml .ruff.toml",
    task: "Taskfile.y*ml",
    tox: "tox.ini",
    tsc: "tsconfig*.json",
    turbo: "turbo.json",
  }).map(([program, patterns]) => [program, names(patterns)]),
);
