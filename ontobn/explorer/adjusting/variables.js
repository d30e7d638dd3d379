// The variables of a question, each with a tick and a mark. One element, so that a tick costs one small message.
export default {
  template: `
    <div class="a-variables" role="group" aria-label="Variables">
      <div v-for="row in rows" :key="row.name" class="x-row" :class="{ 'a-latent': !row.measured }">
        <label>
          <input type="checkbox" :aria-label="row.name" :checked="ticked.includes(row.name)" :disabled="!row.measured"
            @change="$emit('tick', { name: row.name, on: $event.target.checked })" />
          <span>{{ row.name }} <small>{{ row.note }}</small></span>
        </label>
        <button v-if="row.measured || row.marked" class="x-category" :aria-pressed="row.marked"
          :aria-label="row.name + ' is not measured'" title="Mark it as not measured"
          @click="$emit('mark', { name: row.name, on: !row.marked })">{{ row.marked ? "Unmeasured" : "I lack it" }}</button>
      </div>
    </div>`,
  props: { rows: Array, ticked: Array },
};
