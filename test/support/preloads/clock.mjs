// Sets this process's clock back, until it gets SIGUSR2.
let behindMs = Number(new URL(import.meta.url).searchParams.get('behindMs'));

const { now } = Date;
Date.now = () => now() - behindMs;

process.on('SIGUSR2', () => {
  behindMs = 0;
  console.log('The clock has caught up');
});
