ARG BUILD_IMAGE=node:24-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN npm run build

FROM node:24-slim
COPY --from=build /source/dist /opt/flotilla
# A new volume takes the owner of the directory that it is mounted on.
RUN ln -s /opt/flotilla/flotilla.mjs /usr/local/bin/flotilla \
  && install -d -o node -g node -m 0750 /var/lib/flotilla /var/lib/flotilla-redis /var/lib/flotilla-backups
USER node
ENV FLOTILLA_DATA_DIR=/var/lib/flotilla
ENTRYPOINT ["flotilla"]
