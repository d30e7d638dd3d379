// Paths with their state, each of which unfolds to its statements and their citations.
export default {
  template: `
    <div class="a-paths" role="group" aria-label="Paths">
      <details v-for="path in paths" :key="path.text" :class="'a-path a-' + path.kind">
        <summary><b>{{ path.state }}</b> {{ path.text }} <small>{{ path.note }}</small></summary>
        <div v-for="lines in path.statements" class="x-step">
          <div v-for="(line, place) in lines" :class="{ 'x-hint': place }">{{ line }}</div>
        </div>
      </details>
    </div>`,
  props: { paths: Array },
};
